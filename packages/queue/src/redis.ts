import type { Log } from '@kith/contracts';
import { Queue } from 'bullmq';
import { type Backend, type Connection, FEW_EVENTS, PausingWorker } from './backend.ts';
import { faultOf } from './redis-faults.ts';
import { askOnce, discover, fieldOf, ONE_TRY, type RedisClient, type Topology } from './redis-topology.ts';

export interface RedisReport {
  mode: Topology['mode'];
  version: string | undefined;
  /** This advice is set if Redis deletes keys when it is short of memory, and says how to stop that. */
  eviction: string | undefined;
}

/** Like BullMQ's scripts, the probe takes several keys and writes. Its key lasts a millisecond. */
const PROBE_SCRIPT = "return redis.call('set', KEYS[1], KEYS[2], 'px', 1)";

async function probe({ mode, prefix, connect }: Topology): Promise<RedisReport> {
  const info = await askOnce(connect(ONE_TRY), async (client) => {
    await client.eval(PROBE_SCRIPT, 2, `${prefix}:trial:a`, `${prefix}:trial:b`);
    return client.info();
  });
  const policy = fieldOf(info, 'maxmemory_policy') ?? 'noeviction';
  return {
    mode,
    version: fieldOf(info, 'redis_version'),
    eviction:
      policy === 'noeviction' ? undefined : `Redis evicts keys (${policy}). Set its maxmemory-policy to noeviction.`,
  };
}

/** Throws a `RedisFault` unless the server would take a job. */
export function inspectRedis(url: string): Promise<RedisReport> {
  return discover(url)
    .then(probe)
    .catch((error: unknown) => Promise.reject(faultOf(error)));
}

function connectionTo({ prefix, connect }: Topology, clients: RedisClient[]): Connection {
  function open({ enableOfflineQueue }: { enableOfflineQueue: boolean }): RedisClient {
    // The default back-off would add many seconds to each outage.
    const client = connect({ retry: () => 500, enableOfflineQueue });
    client.on('error', () => {});
    clients.push(client);
    return client;
  }
  let producer: RedisClient | undefined;
  let consumer: RedisClient | undefined;
  return {
    queue(name) {
      producer ??= open({ enableOfflineQueue: false });
      return new Queue(name, { connection: producer, prefix, skipVersionCheck: true, ...FEW_EVENTS });
    },
    worker(name, process, tuning) {
      consumer ??= open({ enableOfflineQueue: true });
      return new PausingWorker(name, process, { connection: consumer, prefix, ...tuning });
    },
  };
}

/** Opens the Redis backend, and throws if Redis is misconfigured. If Redis is only down, a later `check` connects. */
export async function redisBackend(url: string, log: Log): Promise<Backend> {
  const clients: RedisClient[] = [];
  let topology: Topology | undefined;
  let eviction: string | undefined;
  let connected: (connection: Connection) => void = () => {};
  const connection = new Promise<Connection>((resolve) => {
    connected = resolve;
  });

  async function discoverAndProbe(): Promise<void> {
    const found = topology ?? (await discover(url));
    const report = await probe(found);
    // BullMQ does not recover from a first command that fails, so it gets only a server that has worked.
    if (!topology) connected(connectionTo(found, clients));
    topology = found;
    if (report.eviction && report.eviction !== eviction)
      log.warn({}, `${report.eviction} Until then, replies may be late`);
    eviction = report.eviction;
  }

  await discoverAndProbe().catch((error: unknown) => {
    if (faultOf(error).kind === 'misconfigured') throw faultOf(error);
  });
  return {
    connection,
    check: () =>
      discoverAndProbe().catch((error: unknown) => {
        // Once there are queues, they report an outage themselves.
        if (!topology || faultOf(error).kind !== 'unreachable') throw faultOf(error);
      }),
    close() {
      for (const client of clients) client.disconnect();
    },
  };
}
