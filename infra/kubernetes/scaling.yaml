# What the workers' ScaledObjects have in common.
- op: add
  path: /spec/triggers/0/metadata/serverAddress
  value: http://prometheus.monitoring.svc:9090
# A backlog counts steps under way too, so this is three quarters of KITH_CONCURRENCY.
- op: add
  path: /spec/triggers/0/metadata/threshold
  value: "48"
# With no gateway scraped, the backlog is unknown and not zero.
- op: add
  path: /spec/triggers/0/metadata/ignoreNullValues
  value: "false"
# From zero, a reply would wait for a scrape and a pod's start.
- op: add
  path: /spec/minReplicaCount
  value: 1
- op: add
  path: /spec/maxReplicaCount
  value: 6
