# Scrapes every Kith pod in the namespace kith. Merge it into your Prometheus's own file.
rule_files: [alerts.yml]
scrape_configs:
  - job_name: kith
    scrape_interval: 15s
    authorization:
      # A read key that is bound to no persona.
      credentials_file: kith-key
    kubernetes_sd_configs:
      - role: pod
        namespaces:
          names: [kith]
    relabel_configs:
      - source_labels: [__meta_kubernetes_pod_label_app_kubernetes_io_name]
        regex: kith
        action: keep
      - source_labels: [__meta_kubernetes_pod_label_app_kubernetes_io_component]
        target_label: component
