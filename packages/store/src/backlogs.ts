// These queries count and restart all that waits for one webhook endpoint. The caller of a change must have locked it.
import type { DueStep, Instant } from '@kith/contracts';
import type { Sql } from './database/database.ts';
import { BY_STATUS } from './endpoints.ts';
import { STEP_COLUMNS } from './steps.ts';

export async function countDeliveries(sql: Sql, endpointId: string, status: 'pending' | 'dead'): Promise<number> {
  const text = `select count(*) from deliveries where ${BY_STATUS} = $1`;
  return (await sql.query<{ count: number }>(text, [`${endpointId}.${status}`]))[0]?.count ?? 0;
}

const FAILING = "endpoint_id = $1 and status = 'pending' and failing_since is not null";

/**
 * Makes those of an endpoint's streams due that meet a condition. It gives the first few, and the sweep feeds in the
 * rest. A stream's subject is the endpoint's id, a dot and more, and "/" sorts right after ".".
 */
function makeDue(sql: Sql, endpointId: string, now: Instant, condition: string): Promise<DueStep[]> {
  return sql.query(
    `with due as (
       update steps set revision = nextval('revisions'), due_at = $2, lane = 'live', attempts = 0, leased = false
       where subject > $1 || '.' and subject < $1 || '/' and ${condition} returning ${STEP_COLUMNS})
     select * from due limit 100`,
    [endpointId, now],
  );
}

/** Makes every stream that waits for a retry due now, even against a Retry-After. A request under way is left alone. */
export async function retryBacklog(tx: Sql, endpointId: string, now: Instant): Promise<DueStep[]> {
  const due = await makeDue(tx, endpointId, now, 'not leased and due_at > $2');
  await tx.query(`update deliveries set not_before = null where ${FAILING} and not_before is not null`, [endpointId]);
  return due;
}

/**
 * Makes every stream due now, and forgets how long its head has failed. A request under way loses its lease, so that
 * the old address's answer cannot put the next try off.
 */
export async function restartBacklog(tx: Sql, endpointId: string, now: Instant): Promise<DueStep[]> {
  const due = await makeDue(tx, endpointId, now, 'true');
  await tx.query(`update deliveries set failing_since = null, not_before = null where ${FAILING}`, [endpointId]);
  return due;
}
