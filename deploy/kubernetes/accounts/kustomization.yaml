apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../service]
nameSuffix: -accounts
labels:
  - {pairs: {app.kubernetes.io/component: accounts}, includeSelectors: true}
patches:
  - target: {kind: Deployment}
    patch: |
      - op: add
        path: /spec/template/spec/containers/0/env/-
        value: {name: MAG18_ADMIN_TOKEN, valueFrom: {secretKeyRef: {name: mag18, key: MAG18_ADMIN_TOKEN}}}
