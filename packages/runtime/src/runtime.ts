import { type Clock, type Log, type Outbound, type Random, SECOND, type Service, type Tracer } from '@kith/contracts';
import { Queues } from '@kith/queue';
import type { Database, MigrationTools } from '@kith/store';
import { followDatabase } from './clock.ts';
import type { Settings } from './config/load.ts';
import { connect, modeOf } from './connections.ts';
import { createMetrics, type Metrics } from './metrics.ts';
import { createOutbound, LOOPBACK } from './outbound.ts';
import { Pacer } from './pacer.ts';
import { repeat } from './repeat.ts';
import { within } from './shutdown.ts';

/** The services of one process share a runtime. It is also what they pass to the engine as its `Engine`. */
export interface Runtime extends Settings {
  db: Database;
  queues: Queues;
  clock: Clock;
  random: Random;
  log: Log;
  outbound: Outbound;
  metrics: Metrics;
  /** Set by `withTracing`, if tracing is on. */
  tracer?: Tracer;
  pacer: Pacer;
  /** Each worker of this process registers a test here, which says whether it has finished no step for `forMs`. */
  stuck: Map<Service, (forMs: number) => boolean>;
  close(): Promise<void>;
}

export async function openRuntime(settings: Settings, log: Log, tools: MigrationTools): Promise<Runtime> {
  const { config } = settings;
  const embedded = modeOf(config) === 'embedded';
  const connections = await connect(config, log, tools);
  const backend = await connections
    .openBackend()
    .catch((error: unknown) => connections.close().then(() => Promise.reject(error)));
  const following = embedded ? undefined : await followDatabase(connections.db, log);
  const clock: Clock = following?.clock ?? { now: () => Date.now() };
  const queues = new Queues(backend, clock, log);
  if (embedded) await queues.clear();
  const checking = repeat('queue check', log, () => queues.check().then(() => 10 * SECOND));
  const outbound = createOutbound(config.webhookAllow ?? (embedded ? LOOPBACK : []));

  async function close(): Promise<void> {
    await within(1000, Promise.all([following?.stop(), checking.stop(), queues.close(), outbound.close()]));
    await within(5000, connections.close());
  }
  return {
    ...settings,
    db: connections.db,
    queues,
    clock,
    random: Math.random,
    log,
    outbound,
    metrics: createMetrics(connections.db, clock),
    pacer: new Pacer(config.backgroundPercent / 100),
    stuck: new Map(),
    close,
  };
}
