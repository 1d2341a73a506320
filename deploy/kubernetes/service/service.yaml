apiVersion: apps/v1
kind: Deployment
metadata:
  name: mag18
spec:
  selector:
    matchLabels: &labels {app.kubernetes.io/name: mag18}
  minReadySeconds: 10 # For the proxy to find a new pod before an old one goes.
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  template:
    metadata:
      labels: *labels
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9018"}
    spec:
      enableServiceLinks: false # Kubernetes would set variables such as MAG18_PORT.
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: *labels}
      containers:
        - name: service
          image: mag18
          args: [serve, $(SERVICE)]
          envFrom:
            - configMapRef: {name: settings}
            - secretRef: {name: mag18-archive, optional: true}
          env:
            - name: SERVICE
              valueFrom: {fieldRef: {fieldPath: "metadata.labels['app.kubernetes.io/component']"}}
            - name: MAG18_REDIS_URL
              valueFrom: {secretKeyRef: {name: mag18, key: MAG18_REDIS_URL}}
          ports:
            - {name: metrics, containerPort: 9018}
          # These leave Redis out of it: a failover of one shard must not take every pod out of service.
          startupProbe:
            grpc: &process {port: 5018, service: process}
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            grpc: *process
            timeoutSeconds: 3
          livenessProbe:
            grpc: *process
            timeoutSeconds: 5
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {cpu: "2", memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: scratch, mountPath: /tmp}
            - {name: data-id, mountPath: /data}
      volumes:
        - {name: scratch, emptyDir: {sizeLimit: 256Mi}}
        - {name: data-id, emptyDir: {sizeLimit: 1Mi}} # It outlasts a restart of the container or its node.
---
apiVersion: v1
kind: Service
metadata:
  name: mag18
spec:
  clusterIP: None # DNS then gives the proxy each pod, so that it can balance calls and not connections.
  selector: {app.kubernetes.io/name: mag18}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: mag18
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: mag18}
  minReplicas: 2
  maxReplicas: 16
  metrics:
    - type: Resource
      resource: {name: cpu, target: {type: Utilization, averageUtilization: 100}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: mag18
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: mag18}
