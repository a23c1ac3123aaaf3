import type { Instant } from '@kith/contracts';
import type { Database, Sql } from './database/database.ts';

/** A place in the line for a provider, and once granted a slot. It lapses unless it is renewed. */
export interface Ticket {
  id: string;
  provider: string;
  /** A lower rank goes first. Within a rank, the earlier `since` goes first. */
  rank: number;
  since: Instant;
}

/** Joins the line or stays in it, and takes a slot if one is free for this place. */
export function trySlot(
  db: Database,
  ticket: Ticket,
  limit: number,
  now: Instant,
  expiresAt: Instant,
): Promise<boolean> {
  const { id, provider, rank, since } = ticket;
  return db.transaction(async (tx) => {
    await tx.query("select pg_advisory_xact_lock(hashtext('kith slots'), hashtext($1))", [provider]);
    await tx.query('delete from slots where provider = $1 and expires_at <= $2', [provider, now]);
    const [row] = await tx.query<{ granted: boolean }>(
      `insert into slots (id, provider, rank, since, expires_at, granted)
       select $1, $2, $3, $4, $5, count(*) < $6 from slots
       where provider = $2 and id <> $1 and (granted or (rank, since, id) < ($3, $4, $1))
       on conflict (id) do update set expires_at = excluded.expires_at, granted = excluded.granted returning granted`,
      [id, provider, rank, since, expiresAt, limit],
    );
    return row?.granted ?? false;
  });
}

/** Extends a slot's lease. Gives false if the slot has lapsed already. */
export async function renewSlot(sql: Sql, id: string, expiresAt: Instant): Promise<boolean> {
  return (await sql.query('update slots set expires_at = $2 where id = $1 returning 1', [id, expiresAt])).length > 0;
}

export async function freeSlot(sql: Sql, id: string): Promise<void> {
  await sql.query('delete from slots where id = $1', [id]);
}
