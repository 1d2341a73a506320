# What the services share. Each folder beside this one gives it a name and its secrets.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [service.yaml]
