import { MIGRATION_TOOLS } from '@kith/engine';
import { connect, createLog, loadSettings } from '@kith/runtime';

export async function migrate(): Promise<void> {
  const { config } = loadSettings({});
  const connections = await connect(config, await createLog(config.logLevel), MIGRATION_TOOLS);
  // Without Redis, the queue has tables of its own.
  if (!config.redisUrl) await connections.openBackend();
  await connections.close();
  console.log(`The database is up to date. Migrations applied: ${connections.migrated}.`);
}
