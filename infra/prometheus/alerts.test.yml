rule_files: [alerts.yml]
tests:
  - name: two gateways that report the same short wait raise nothing
    interval: 1m
    input_series:
      - { series: 'kith_backlog_steps{instance="a"}', values: 3+0x30 }
      - { series: 'kith_backlog_age_seconds{instance="a",service="memory",lane="live"}', values: 20+0x30 }
      - { series: 'kith_backlog_age_seconds{instance="b",service="memory",lane="live"}', values: 20+0x30 }
      - { series: 'kith_turns_total{outcome="replied"}', values: 0+100x30 }
      - { series: 'kith_turns_total{outcome="failed"}', values: 0+1x30 }
      - { series: 'kith_bridge_bots{platform="slack",state="standby"}', values: 1+0x30 }
      - { series: 'kith_bridge_bots{platform="slack",state="failed"}', values: 0+0x30 }
      - { series: 'kith_bridge_bots{platform="slack",state="disconnected"}', values: 0+0x20 1 1 1 0+0x6 }
      - { series: 'kith_bridge_waiting{platform="slack",direction="out"}', values: 5+0x30 }
      - { series: 'kith_bridge_leases_lost_total{platform="slack"}', values: 0+0x27 1 1 1 }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 30m, exp_samples: [] }
  - name: each fault raises its alert once
    interval: 1m
    input_series:
      - { series: 'up{job="kith"}', values: 0+0x30 }
      - { series: 'kith_backlog_age_seconds{instance="a",service="memory",lane="live"}', values: 40+0x30 }
      - { series: 'kith_backlog_age_seconds{instance="b",service="memory",lane="live"}', values: 40+0x30 }
      - { series: 'kith_backlog_age_seconds{service="memory",lane="background"}', values: 4000+0x30 }
      - { series: 'kith_step_lateness_seconds_bucket{lane="live",le="2.5"}', values: 0+1x30 }
      - { series: 'kith_step_lateness_seconds_bucket{lane="live",le="10"}', values: 0+9x30 }
      - { series: 'kith_step_lateness_seconds_bucket{lane="live",le="+Inf"}', values: 0+9x30 }
      - { series: 'kith_turns_total{outcome="failed"}', values: 0+1x30 }
      - { series: 'kith_model_call_seconds_count{outcome="model_refused"}', values: 0+1x30 }
      - { series: 'kith_webhook_attempts_total{outcome="failed"}', values: 0+1x30 }
      - { series: 'kith_webhook_attempts_total{outcome="dead"}', values: 0+1x30 }
      - { series: 'kith_http_request_seconds_count{status="503"}', values: 0+1x30 }
      - { series: 'kith_bridge_bots{platform="slack",state="failed"}', values: 1+0x30 }
      - { series: 'kith_bridge_bots{platform="slack",state="disconnected"}', values: 1+0x30 }
      - { series: 'kith_bridge_waiting{platform="slack",direction="out"}', values: 200+0x30 }
      - { series: 'kith_bridge_leases_lost_total{platform="slack"}', values: 0+1x30 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - { labels: '{alertname="KithBacklogUnknown"}', value: 1 }
          - { labels: '{alertname="KithProcessDown"}', value: 1 }
          - { labels: '{alertname="KithRepliesStalled"}', value: 1 }
          - { labels: '{alertname="KithBackgroundBehind"}', value: 1 }
          - { labels: '{alertname="KithStepsLate"}', value: 1 }
          - { labels: '{alertname="KithTurnsFailing"}', value: 1 }
          - { labels: '{alertname="KithModelFailing"}', value: 1 }
          - { labels: '{alertname="KithWebhooksFailing"}', value: 1 }
          - { labels: '{alertname="KithWebhooksDead"}', value: 1 }
          - { labels: '{alertname="KithApiErrors"}', value: 1 }
          - { labels: '{alertname="KithBotStopped"}', value: 1 }
          - { labels: '{alertname="KithBotOffline"}', value: 1 }
          - { labels: '{alertname="KithBridgeBehind"}', value: 1 }
          - { labels: '{alertname="KithLeasesLost"}', value: 1 }
