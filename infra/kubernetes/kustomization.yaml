# Needs KEDA, a Prometheus that scrapes the gateways, and a Secret named kith: see docs/deployment.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: kith
resources:
  - gateway.yaml
  - workers.yaml
  # With bots in kith.config.yaml, add this one too.
  # - bridge.yaml
labels:
  - pairs:
      app.kubernetes.io/name: kith
    includeSelectors: true
images:
  - name: kith
    newName: kith
    newTag: 0.1.0
# The generated name changes with the content, so a change of settings restarts the pods.
configMapGenerator:
  - name: kith
    files: [kith.config.yaml]
patches:
  - path: pod.yaml
    target:
      kind: Deployment
  # The memory worker reads two documents at once, and each may take 1 GB.
  - patch: |-
      - op: replace
        path: /spec/template/spec/containers/0/resources/limits/memory
        value: 3Gi
    target:
      kind: Deployment
      name: kith-memory
  - path: scaling.yaml
    target:
      kind: ScaledObject
