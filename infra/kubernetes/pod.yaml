# What the pods of the gateway, the workers and the bridge have in common.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      # Otherwise the Service named kith sets KITH_PORT to a tcp:// address.
      enableServiceLinks: false
      automountServiceAccountToken: false
      # Longer than KITH_SHUTDOWN_SECONDS and the gateway's preStop together.
      terminationGracePeriodSeconds: 35
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: kith
          image: kith
          env:
            - { name: KITH_CONFIG, value: /etc/kith/kith.config.yaml }
          envFrom:
            - secretRef: { name: kith }
          ports:
            - { name: http, containerPort: 4300 }
          # A start may wait for another process's migration.
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 5
            failureThreshold: 120
          # Not /readyz: a restart does not help while the database is down.
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            timeoutSeconds: 5
          resources:
            requests: { cpu: 250m, memory: 256Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: config, mountPath: /etc/kith, readOnly: true }
      volumes:
        - name: config
          configMap: { name: kith }
