import type { Instant } from '@kith/contracts';
import { identityTables, type Sql, type Transaction } from '@kith/store';
import type { IdentityDB } from 'identitydb';
import { termsOf } from './terms.ts';

/** The name of an IdentityDB space: a persona's key or a conversation's id. Never a caller's id, as names fold case. */
export type Space = string;

export interface NewFact {
  text: string;
  topics: string[];
}

/**
 * IdentityDB inside our transaction. Its own `connect` is unsafe to use, its constructor is private in the types only,
 * and it refuses a transaction that it did not open, so it is handed one that pretends to open.
 */
async function identityIn(tx: Transaction): Promise<IdentityDB> {
  const { IdentityDB } = await import('identitydb');
  const tables = identityTables(tx);
  const db = { transaction: () => ({ execute: <T>(work: (joined: typeof tables) => Promise<T>) => work(tables) }) };
  const Joined = IdentityDB as unknown as new (connection: object) => IdentityDB;
  return new Joined({ client: 'postgres', db, destroy: async () => {} });
}

/** Replaces the facts that came from one origin. The caller holds the lock of the space's persona or conversation. */
export async function replaceFacts(
  tx: Transaction,
  space: Space,
  origin: 'seed',
  facts: NewFact[],
  now: Instant,
): Promise<void> {
  await tx.query('delete from facts where id in (select fact_id from fact_index where space = $1 and origin = $2)', [
    space,
    origin,
  ]);
  const identity = await identityIn(tx);
  for (const { text, topics } of facts) {
    const names = topics.length > 0 ? topics : ['general'];
    const { id } = await identity.addFact({
      spaceName: space,
      statement: text,
      source: origin,
      topics: names.map((name) => ({ name })),
    });
    await tx.query('insert into fact_index (fact_id, space, origin, at, terms) values ($1, $2, $3, $4, $5)', [
      id,
      space,
      origin,
      now,
      termsOf([text, ...topics].join(' ')),
    ]);
  }
}

export async function deleteSpaces(sql: Sql, spaces: Space[]): Promise<void> {
  await sql.query('delete from spaces where normalized_name = any($1)', [spaces]);
}
