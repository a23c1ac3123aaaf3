# Every gateway reports the same fleet-wide backlog, so its gauges take max. Counters are each process's own, and take sum.
groups:
  - name: kith
    rules:
      - alert: KithBacklogUnknown
        expr: absent(kith_backlog_steps)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No gateway reports a backlog. The gateways, Postgres or the scrape's key have failed.
      - alert: KithProcessDown
        expr: up{job="kith"} == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped."
      - alert: KithRepliesStalled
        expr: max by (service) (kith_backlog_age_seconds{lane="live"}) > 30
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Live steps wait for the {{ $labels.service }} worker. Check it and Redis.
      - alert: KithBackgroundBehind
        expr: max by (service) (kith_backlog_age_seconds{lane="background"}) > 3600
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The {{ $labels.service }} worker is an hour behind with background steps.
      - alert: KithStepsLate
        expr: histogram_quantile(0.95, sum by (kind, le) (rate(kith_step_lateness_seconds_bucket{lane="live"}[5m]))) > 2.5
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.kind }} steps start late. Add workers."
      - alert: KithTurnsFailing
        expr: sum(rate(kith_turns_total{outcome="failed"}[10m])) / sum(rate(kith_turns_total[10m])) > 0.05
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Over 5% of turns fail. See GET /v1/turns?state=failed.
      - alert: KithModelFailing
        expr: |
          sum by (model) (rate(kith_model_call_seconds_count{outcome!="ok"}[5m]))
            / sum by (model) (rate(kith_model_call_seconds_count[5m])) > 0.2
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Over 20% of calls to {{ $labels.model }} fail.
      - alert: KithWebhooksFailing
        expr: sum(rate(kith_webhook_attempts_total{outcome="failed"}[5m])) / sum(rate(kith_webhook_attempts_total[5m])) > 0.2
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Over 20% of webhook requests fail.
      - alert: KithWebhooksDead
        expr: sum(increase(kith_webhook_attempts_total{outcome="dead"}[15m])) > 0
        labels: { severity: critical }
        annotations:
          summary: Kith gave up on deliveries. Replay them once the receiver is back.
      - alert: KithApiErrors
        expr: sum(rate(kith_http_request_seconds_count{status=~"5.."}[5m])) / sum(rate(kith_http_request_seconds_count[5m])) > 0.02
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Over 2% of API requests get a 5xx.
      - alert: KithBotStopped
        expr: sum by (platform) (kith_bridge_bots{state="failed"}) > 0
        labels: { severity: critical }
        annotations:
          summary: A bridge gave up on a {{ $labels.platform }} bot. Its log says why, and it needs a restart after the fix.
      - alert: KithBotOffline
        expr: sum by (platform) (kith_bridge_bots{state=~"starting|disconnected"}) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: A bridge cannot reach Kith or {{ $labels.platform }}.
      - alert: KithBridgeBehind
        expr: sum by (platform, direction) (kith_bridge_waiting) > 100
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Over 100 {{ $labels.platform }} messages wait to go {{ $labels.direction }}.
      - alert: KithLeasesLost
        expr: sum(increase(kith_bridge_leases_lost_total[15m])) > 3
        labels: { severity: warning }
        annotations:
          summary: Bridges keep losing leases. Check the gateways and the requestsPerMinute of the bridge's key.
