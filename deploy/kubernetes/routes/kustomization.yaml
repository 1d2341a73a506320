apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../service]
nameSuffix: -routes
labels:
  - {pairs: {app.kubernetes.io/component: routes}, includeSelectors: true}
