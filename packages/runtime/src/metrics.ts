import { type Clock, type Meter, SERVICE_OF, STEP_KINDS } from '@kith/contracts';
import { backlogOf, type Database } from '@kith/store';
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';

export interface Metrics extends Meter {
  step(kind: string, lane: string, lateSeconds: number): void;
  request(route: string, status: number, seconds: number): void;
  /**
   * Returns the text for Prometheus. Gateways add the fleet's backlog, so that it shows even while a worker is down.
   */
  scrape(options: { withBacklog: boolean }): Promise<string>;
}

const SHORT = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 30, 120];
const LONG = [0.1, 0.25, 0.5, 1, 2, 4, 8, 15, 30, 60, 120];

/**
 * Creates the metrics. No label contains a persona's or a user's id, so the number of series does not grow with the
 * fleet.
 */
export function createMetrics(db: Database, clock: Clock): Metrics {
  const registry = new Registry();
  const about = (
    name: string,
    help: string,
    ...labelNames: string[]
  ): { name: string; help: string; labelNames: string[]; registers: Registry[] } => ({
    name: `kith_${name}`,
    help,
    labelNames,
    registers: [registry],
  });
  const backlog = new Gauge(
    about('backlog_steps', 'Steps that are due, in the whole fleet.', 'service', 'kind', 'lane'),
  );
  const age = new Gauge(
    about('backlog_age_seconds', 'How long the oldest unstarted step has been due.', 'service', 'kind', 'lane'),
  );
  const lateness = new Histogram({
    ...about('step_lateness_seconds', 'From when a step is due until it starts.', 'kind', 'lane'),
    buckets: SHORT,
  });
  const requests = new Histogram({
    ...about('http_request_seconds', 'Time to answer a request.', 'route', 'status'),
    buckets: SHORT,
  });
  const calls = new Histogram({
    ...about('model_call_seconds', 'Time of a model call. The outcome is ok or a code.', 'model', 'purpose', 'outcome'),
    buckets: LONG,
  });
  const tokens = new Counter(about('model_tokens_total', 'Tokens used.', 'model', 'purpose', 'direction'));
  const cost = new Counter(about('model_cost_total', 'Cost at the configured prices.', 'model', 'purpose'));
  const attempts = new Counter(
    about('webhook_attempts_total', 'Webhook requests: delivered, failed, dropped or dead.', 'outcome'),
  );
  const turns = new Counter(
    about('turns_total', 'Turns that ended: replied, silent, interrupted or failed.', 'outcome'),
  );
  for (const outcome of ['delivered', 'failed', 'dropped', 'dead']) attempts.inc({ outcome }, 0);
  for (const outcome of ['replied', 'silent', 'interrupted', 'failed']) turns.inc({ outcome }, 0);
  let scraped = false;

  return {
    step: (kind, lane, seconds) => lateness.observe({ kind, lane }, seconds),
    request: (route, status, seconds) => requests.observe({ route, status }, seconds),
    delivery: (outcome) => attempts.inc({ outcome }),
    turn: (outcome) => turns.inc({ outcome }),
    modelCall({ model, purpose, outcome, seconds, usage }) {
      calls.observe({ model, purpose, outcome }, seconds);
      tokens.inc({ model, purpose, direction: 'input' }, usage.inputTokens);
      tokens.inc({ model, purpose, direction: 'output' }, usage.outputTokens);
      cost.inc({ model, purpose }, usage.cost);
    },
    async scrape({ withBacklog }) {
      // The default metrics keep a timer running, so they start only at the first scrape.
      if (!scraped) collectDefaultMetrics({ register: registry });
      scraped = true;
      const due = withBacklog ? await backlogOf(db, STEP_KINDS, clock.now()).catch(() => []) : [];
      for (const gauge of [backlog, age]) gauge.reset();
      for (const { kind, lane, steps, oldestSeconds } of due) {
        backlog.set({ service: SERVICE_OF[kind], kind, lane }, steps);
        age.set({ service: SERVICE_OF[kind], kind, lane }, oldestSeconds);
      }
      return registry.metrics();
    },
  };
}
