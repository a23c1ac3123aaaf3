// A worker leases the head of a stream before it sends it, and saves the outcome under that lease.
import { type DueStep, type Instant, LIMITS } from '@kith/contracts';
import type { Sql } from './database/database.ts';
import { lookUp } from './database/look-up.ts';
import { mergeableWrite } from './database/mergeable.ts';
import { type DeliveryRow, ITS_EVENT } from './deliveries.ts';
import { ENDPOINT, type Endpoint } from './endpoints.ts';
import { keyOf, STREAM, THIS_STEP } from './steps.ts';

/** How many deliveries a lease reads. After a crash it is one, so that only the delivery at fault is given up. */
const MOST_LEASED = `case when $4::int = 1 and (select batched from endpoints where id = split_part($1, '.', 1))
  then ${LIMITS.batchEvents} else 1 end`;

/** Orders by `ordinal + 0`, which only the index of pending streams has, so the planner cannot walk the primary key. */
const LEASE = mergeableWrite(
  { key: 1 },
  `with head as (
    select given.n, first.* from given,
    lateral (select d.*, e.* from deliveries d, ${ITS_EVENT}
      where ${STREAM} = $1 and status = 'pending' order by d.ordinal + 0 limit ${MOST_LEASED}) first),
  ended as (delete from steps using given where ${THIS_STEP} and given.n not in (select n from head)),
  leased as (
    update steps set revision = nextval('revisions'), due_at = $3::bigint, attempts = $4::int, leased = true, failing_since = null,
      gathering = false
    from given where ${THIS_STEP} and given.n in (select n from head) returning given.n, revision)
  select n as "#", head.*, revision, ${ENDPOINT.as('endpoint', 'e')}
  from leased join head using (n) left join endpoints e on ${lookUp('e.id', 'endpoint_id')} order by ordinal`,
);

type LeaseRow = DeliveryRow & { revision: number; endpoint: Endpoint | null };

/** A stream's oldest pending delivery. Only the worker with the lease may send it, until `step` falls due. */
export interface Lease {
  step: DueStep;
  head: DeliveryRow;
  /** For a batched endpoint, the pending deliveries that come next, in order. */
  behind: DeliveryRow[];
  endpoint: Endpoint | null;
}

/**
 * Leases the head of a step's stream, or ends the step if the stream is empty. Gives undefined in that case, and if the
 * step has moved. Lock the step first: whoever adds a delivery takes the same lock, so none is missed.
 */
export async function leaseHead(sql: Sql, step: DueStep, until: Instant, attempts: number): Promise<Lease | undefined> {
  const [row, ...behind] = await sql.query<LeaseRow>(LEASE, [...keyOf(step), until, attempts]);
  if (!row) return undefined;
  const { revision, endpoint, ...head } = row;
  return { step: { ...step, revision, dueAt: until }, head, behind, endpoint };
}

/** The ordinals also come as an array, since the planner takes any JSON for 100 rows and might scan the table. */
const SAVE = mergeableWrite(
  { key: 1 },
  `update deliveries d
  set (status, attempt_count, attempts, failing_since, tried_at, not_before) =
    (saved.status, "attemptCount", saved.attempts, "failingSince", "triedAt", "notBefore")
  from given, json_to_recordset($2::json) as saved
    (ordinal bigint, status text, "attemptCount" int, attempts jsonb, "failingSince" bigint, "triedAt" bigint, "notBefore" bigint)
  where d.ordinal = any($3::bigint[]) and ${lookUp('d.ordinal', 'saved.ordinal')} and ${STREAM} = $1`,
);

/** Saves the status and attempts of a stream's deliveries. The caller must have its lease, and must have locked that step. */
export async function saveDeliveries(sql: Sql, { subject }: DueStep, deliveries: DeliveryRow[]): Promise<void> {
  const saved = deliveries.map(({ ordinal, status, attemptCount, attempts, failingSince, triedAt, notBefore }) => {
    return { ordinal, status, attemptCount, attempts, failingSince, triedAt, notBefore };
  });
  await sql.query(SAVE, [subject, JSON.stringify(saved), saved.map(({ ordinal }) => ordinal)]);
}
