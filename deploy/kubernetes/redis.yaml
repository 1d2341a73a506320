# One durable server. While it restarts, calls are refused with a retry hint and nothing is lost.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: redis
spec:
  serviceName: redis
  selector:
    matchLabels: &labels {app.kubernetes.io/name: mag18, app.kubernetes.io/component: redis}
  template:
    metadata:
      labels: *labels
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        fsGroup: 999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: redis
          image: redis:7-alpine
          # Half of the container's memory, since rewriting the append-only file can double the need.
          args: [redis-server, /etc/redis/redis.conf, --requirepass, $(REDISCLI_AUTH), --maxmemory, 2gb]
          env:
            - name: REDISCLI_AUTH
              valueFrom: {secretKeyRef: {name: mag18, key: REDIS_PASSWORD}}
          readinessProbe:
            exec: {command: [redis-cli, -e, -h, 127.0.0.1, ping]}
            periodSeconds: 2
          livenessProbe:
            tcpSocket: {port: 6379}
          resources:
            requests: {cpu: 500m, memory: 4Gi}
            limits: {cpu: "2", memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/redis}
            - {name: data, mountPath: /data}
      volumes:
        - {name: config, configMap: {name: redis}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 20Gi}}
---
apiVersion: v1
kind: Service
metadata:
  name: redis
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: mag18, app.kubernetes.io/component: redis}
  ports:
    - {name: redis, port: 6379}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: redis
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: mag18, app.kubernetes.io/component: redis}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: mag18}
            matchExpressions:
              - {key: app.kubernetes.io/component, operator: NotIn, values: [proxy, gateway]}
