import { createPostgresBackend, type Job, Queue, runMigrations, Worker, type WorkerOptions } from 'bullmq';
import { Redis } from 'ioredis';

/** A pool in the shape of `pg.Pool`, whose connections have `bullmq` on their search path. */
export interface QueuePool {
  connect(): Promise<{ release(): void }>;
}

export type QueueLike = Pick<Queue, 'add' | 'close' | 'obliterate'> & {
  on(event: 'error', listener: (error: Error) => void): unknown;
};
export type WorkerLike = Pick<Worker, 'close'> & { on(event: 'error', listener: (error: Error) => void): unknown };
export type Tuning = Omit<WorkerOptions, 'connection'>;

/** The only code that knows what BullMQ runs on. */
export interface Backend {
  queue(name: string): QueueLike;
  worker(name: string, process: (job: Job) => Promise<void>, tuning: Tuning): WorkerLike;
  close(): void;
}

/** Nothing reads BullMQ's own events. */
const FEW_EVENTS = { streams: { events: { maxLen: 100 } } };

/** Sends the commands of one tick in one write. An ioredis pipeline would too, but making one costs more than it saves. */
class GatheringRedis extends Redis {
  override sendCommand(...command: Parameters<Redis['sendCommand']>): unknown {
    const { stream } = this;
    if (stream && !stream.writableCorked) {
      stream.cork();
      process.nextTick(() => stream.uncork());
    }
    return super.sendCommand(...command);
  }
}

export function redisBackend(url: string): Backend {
  const clients: Redis[] = [];
  function connect(options: object): Redis {
    // The default back-off would add many seconds to each outage.
    const client = new GatheringRedis(url, {
      retryStrategy: () => 500,
      maxRetriesPerRequest: null,
      keepAlive: 10_000,
      ...options,
    });
    client.on('error', () => {});
    clients.push(client);
    return client;
  }
  let producer: Redis | undefined;
  let consumer: Redis | undefined;
  return {
    queue(name) {
      producer ??= connect({ enableOfflineQueue: false, autoResendUnfulfilledCommands: true });
      return new Queue(name, { connection: producer, prefix: 'kith', skipVersionCheck: true, ...FEW_EVENTS });
    },
    worker(name, process, tuning) {
      consumer ??= connect({});
      return new Worker(name, process, { connection: consumer, prefix: 'kith', ...tuning });
    },
    close() {
      for (const client of clients) client.disconnect();
    },
  };
}

export async function inspectRedis(url: string): Promise<{ version: string | undefined; policy: string | undefined }> {
  const client = new Redis(url, { retryStrategy: () => null, connectTimeout: 5000, commandTimeout: 5000 });
  const failed = new Promise<never>((_, reject) => client.on('error', reject));
  const info = await Promise.race([failed, client.info()]).finally(() => client.disconnect());
  return { version: /redis_version:(\S+)/.exec(info)?.[1], policy: /maxmemory_policy:(\S+)/.exec(info)?.[1] };
}

export async function postgresBackend(pool: QueuePool): Promise<Backend> {
  const client = await pool.connect();
  await runMigrations(client as never).finally(() => client.release());
  const connection = pool as never;
  return {
    queue: (name) => new Queue(name, { connection, ...FEW_EVENTS }, createPostgresBackend),
    worker: (name, process, tuning) => new Worker(name, process, { connection, ...tuning }, createPostgresBackend),
    close() {},
  };
}
