# The replicas share the bots of kith.config.yaml by leases, and one takes over when the other goes.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kith-bridge
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/component: bridge }
  template:
    metadata:
      labels: { app.kubernetes.io/component: bridge }
    spec:
      containers:
        - name: kith
          args: [bridge]
          env:
            - { name: KITH_URL, value: "http://kith" }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: kith-bridge
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/component: bridge }
