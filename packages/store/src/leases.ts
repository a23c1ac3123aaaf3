import type { Instant } from '@kith/contracts';
import type { Sql } from './database/database.ts';

/** One who asked for a lease that another held, and counts as waiting up to `until`. */
export interface Waiter {
  holder: string;
  load: number;
  until: Instant;
}

export interface LeaseRow {
  name: string;
  holder: string;
  expiresAt: Instant;
  waiters: Waiter[];
}

export interface LeaseKey {
  personaKey: string;
  name: string;
}

const COLUMNS = 'name, holder, expires_at, waiters';
const IS_NAMED = 'persona_key = $1 and name = $2';

/** Extends a lease that this holder has now. It never shortens one, since two renewals may arrive out of order. */
export async function renewLease(
  sql: Sql,
  { personaKey, name }: LeaseKey,
  holder: string,
  { now, until }: { now: Instant; until: Instant },
): Promise<LeaseRow | undefined> {
  const text = `update leases set expires_at = greatest(expires_at, $4) where ${IS_NAMED} and holder = $3 and expires_at > $5
    and not waiters @> jsonb_build_array(jsonb_build_object('holder', $3::text)) returning ${COLUMNS}`;
  return (await sql.query<LeaseRow>(text, [personaKey, name, holder, until, now]))[0];
}

/** Reads a lease and locks it. The persona's other leases cannot be made meanwhile, nor can this one if it is missing. */
export async function lockLease(sql: Sql, { personaKey, name }: LeaseKey): Promise<LeaseRow | undefined> {
  await sql.query("select pg_advisory_xact_lock(hashtextextended('leases of ' || $1, 0))", [personaKey]);
  return (
    await sql.query<LeaseRow>(`select ${COLUMNS} from leases where ${IS_NAMED} for update`, [personaKey, name])
  )[0];
}

export async function saveLease(sql: Sql, personaKey: string, lease: LeaseRow): Promise<void> {
  await sql.query(
    `insert into leases (persona_key, ${COLUMNS}) values ($1, $2, $3, $4, $5::text::jsonb)
     on conflict (persona_key, name) do update
       set holder = excluded.holder, expires_at = excluded.expires_at, waiters = excluded.waiters`,
    [personaKey, lease.name, lease.holder, lease.expiresAt, JSON.stringify(lease.waiters)],
  );
}

export async function deleteExpiredLeases(sql: Sql, personaKey: string, now: Instant): Promise<void> {
  await sql.query('delete from leases where persona_key = $1 and expires_at <= $2', [personaKey, now]);
}

export function listLeases(sql: Sql, personaKey: string, now: Instant, after = ''): Promise<LeaseRow[]> {
  const text = `select ${COLUMNS} from leases where persona_key = $1 and expires_at > $2 and name > $3 order by name`;
  return sql.query(text, [personaKey, now, after]);
}
