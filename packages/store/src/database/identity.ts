import type { IdentityDatabaseSchema } from 'identitydb';
import { Kysely, PostgresDialect, type PostgresPool } from 'kysely';
import type { Transaction } from './database.ts';

/** Gives access to IdentityDB's tables through Kysely, inside one of Kith's transactions. */
export function identityTables(tx: Transaction): Kysely<IdentityDatabaseSchema> {
  const client = { query: (text: string, values: unknown[]) => tx.connection.query(text, values), release: () => {} };
  const pool = { connect: async () => client, end: async () => {} } as unknown as PostgresPool;
  return new Kysely({ dialect: new PostgresDialect({ pool }) });
}
