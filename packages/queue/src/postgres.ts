import { KithError } from '@kith/contracts';
import {
  assertSchemaCompatibility,
  createPostgresBackend,
  LATEST_SCHEMA_VERSION,
  Queue,
  runMigrations,
  SchemaMigrationRequiredError,
} from 'bullmq';
import { type Backend, type Connection, FEW_EVENTS, PausingWorker } from './backend.ts';

/** A pool in the shape of `pg.Pool`, whose connections have `bullmq` on their search path. */
export interface QueuePool {
  connect(): Promise<{ release(): void }>;
}

/** BullMQ's migration needs the right to create a schema even when it has nothing to do, so it runs only when due. */
async function migrateQueue(client: never): Promise<void> {
  const version = await assertSchemaCompatibility(client).catch((error: unknown) =>
    error instanceof SchemaMigrationRequiredError ? 0 : Promise.reject(error),
  );
  if (version < LATEST_SCHEMA_VERSION) await runMigrations(client);
}

/**
 * Each of BullMQ's queues and workers checks the schema once more as it opens, and keeps a failure of that check for
 * good. One lost connection would stop it until a restart, so the check is skipped: `migrateQueue` has made it.
 */
const createCheckedBackend: typeof createPostgresBackend = (...options) => {
  const backend = createPostgresBackend(...options);
  backend.connection.waitUntilReady = async () => {};
  return backend;
};

export async function postgresBackend(pool: QueuePool): Promise<Backend> {
  const client = await pool.connect();
  try {
    await migrateQueue(client as never);
  } catch (error) {
    const reason = (error as Error).message;
    throw new KithError('database_unusable', `Cannot set up the queue in the database's schema bullmq: ${reason}`);
  } finally {
    client.release();
  }
  const connection = pool as never;
  const opened: Connection = {
    queue: (name) => new Queue(name, { connection, ...FEW_EVENTS }, createCheckedBackend),
    worker: (name, process, tuning) =>
      new PausingWorker(name, process, { connection, ...tuning }, createCheckedBackend),
  };
  return { connection: Promise.resolve(opened), async check() {}, close() {} };
}
