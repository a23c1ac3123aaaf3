# KEDA owns the number of replicas. Every gateway reports the whole fleet's backlog, so each query takes the max.
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kith-memory
spec:
  selector:
    matchLabels: { app.kubernetes.io/component: memory }
  template:
    metadata:
      labels: { app.kubernetes.io/component: memory }
    spec:
      containers:
        - name: kith
          args: [worker, memory]
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: kith-memory
spec:
  scaleTargetRef: { name: kith-memory }
  triggers:
    - type: prometheus
      metadata:
        query: sum(max by (kind, lane) (kith_backlog_steps{service="memory"}))
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kith-response
spec:
  selector:
    matchLabels: { app.kubernetes.io/component: response }
  template:
    metadata:
      labels: { app.kubernetes.io/component: response }
    spec:
      containers:
        - name: kith
          args: [worker, response]
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: kith-response
spec:
  scaleTargetRef: { name: kith-response }
  triggers:
    - type: prometheus
      metadata:
        query: sum(max by (kind, lane) (kith_backlog_steps{service="response"}))
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kith-schedule
spec:
  selector:
    matchLabels: { app.kubernetes.io/component: schedule }
  template:
    metadata:
      labels: { app.kubernetes.io/component: schedule }
    spec:
      containers:
        - name: kith
          args: [worker, schedule]
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: kith-schedule
spec:
  scaleTargetRef: { name: kith-schedule }
  triggers:
    - type: prometheus
      metadata:
        query: sum(max by (kind, lane) (kith_backlog_steps{service="schedule"}))
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kith-delivery
spec:
  selector:
    matchLabels: { app.kubernetes.io/component: delivery }
  template:
    metadata:
      labels: { app.kubernetes.io/component: delivery }
    spec:
      containers:
        - name: kith
          args: [worker, delivery]
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: kith-delivery
spec:
  scaleTargetRef: { name: kith-delivery }
  triggers:
    - type: prometheus
      metadata:
        query: sum(max by (kind, lane) (kith_backlog_steps{service="delivery"}))
