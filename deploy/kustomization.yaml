# kubectl apply --kustomize deploy, once the secrets mag18 and mag18-tls exist. docs/deploying.md has the steps.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: mag18
images:
  - {name: mag18, newName: mag18, newTag: 2.0.0}
resources:
  - kubernetes/accounts
  - kubernetes/game
  - kubernetes/routes
  - kubernetes/projection
  - kubernetes/messaging
  - kubernetes/archive
  - kubernetes/tournament
  - kubernetes/gateway
  - kubernetes/proxy.yaml
  - kubernetes/redis.yaml # Leave this out if MAG18_REDIS_URL names a Redis Cluster.
configMapGenerator:
  - name: settings
    envs: [settings.env]
  - name: proxy
    files: [proxy/routes.cfg, proxy/discovery.cfg]
  - name: redis
    files: [redis.conf]
