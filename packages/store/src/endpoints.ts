import type { Instant, Webhook } from '@kith/contracts';
import { listColumns } from './database/columns.ts';
import type { Sql } from './database/database.ts';
import { STREAM } from './steps.ts';

export interface Endpoint extends Pick<Webhook, 'id' | 'url' | 'events' | 'personaIds' | 'batched' | 'disabledReason'> {
  secret: string;
  oldSecret: string | null;
  oldSecretUntil: Instant | null;
  failingSince: Instant | null;
  /** How much of the time since `failingSince` counts as failure. `countedAt` is when it last grew. */
  failedMs: number;
  countedAt: Instant | null;
  /** When Kith last came back from downtime while this endpoint was probed. */
  resumedAt: Instant | null;
  /** When its backlog was last released. */
  releasedAt: Instant | null;
  createdAt: Instant;
}

export const ENDPOINT = listColumns<Endpoint>({
  id: 'text',
  createdAt: 'bigint',
  url: 'text',
  events: 'text[]',
  personaIds: 'text[]',
  batched: 'bool',
  secret: 'text',
  oldSecret: 'text',
  oldSecretUntil: 'bigint',
  disabledReason: 'text',
  failingSince: 'bigint',
  failedMs: 'bigint',
  countedAt: 'bigint',
  resumedAt: 'bigint',
  releasedAt: 'bigint',
});

export async function saveEndpoint(sql: Sql, endpoint: Endpoint): Promise<void> {
  const [names, parameters] = [ENDPOINT.names, ENDPOINT.parameters(1)];
  await sql.query(
    `insert into endpoints (${names}) values (${parameters}) on conflict (id) do update set (${names}) = (${parameters})`,
    ENDPOINT.valuesOf(endpoint),
  );
}

export async function findEndpoint(sql: Sql, id: string): Promise<Endpoint | undefined> {
  return (await sql.query<Endpoint>('select * from endpoints where id = $1', [id]))[0];
}

/** Locks an endpoint and reads it. Take this lock before any lock on the endpoint's steps. */
export async function lockEndpoint(sql: Sql, id: string): Promise<Endpoint | undefined> {
  return (await sql.query<Endpoint>('select * from endpoints where id = $1 for update', [id]))[0];
}

export function listEndpoints(sql: Sql, afterId: string, limit: number): Promise<Endpoint[]> {
  return sql.query('select * from endpoints where id > $1 order by id limit $2', [afterId, limit]);
}

/**
 * Matches an endpoint's steps: its probe, under its id, and its streams, under its id and a dot. "/" sorts right after
 * ".", so this is one index range.
 */
const OWN_STEPS = "subject >= $1 and subject < $1 || '/'";

/**
 * Deliveries are indexed by exactly this expression, and then by `ordinal + 0`. No other index has either, so the
 * planner has one choice whatever its statistics say.
 */
export const BY_STATUS = "endpoint_id || '.' || status";

export async function deleteEndpoint(sql: Sql, id: string): Promise<void> {
  await sql.query(`delete from steps where ${OWN_STEPS}`, [id]);
  await sql.query(`delete from deliveries where ${BY_STATUS} between $1 || '.' and $1 || '/'`, [id]);
  await sql.query('delete from endpoints where id = $1', [id]);
}

/** Ends all that is pending for an endpoint, as dead deliveries that a replay can bring back. */
export async function abandonPending(sql: Sql, id: string): Promise<void> {
  await sql.query(`delete from steps where ${OWN_STEPS}`, [id]);
  await sql.query(
    `update deliveries set status = 'dead' where ${STREAM} between $1 || '.' and $1 || '/' and status = 'pending'`,
    [id],
  );
}
