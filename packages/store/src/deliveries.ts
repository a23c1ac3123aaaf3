import {
  type Attempt,
  DeliveryStatus,
  type DueStep,
  type Instant,
  LIMITS,
  SECOND,
  type TraceContext,
} from '@kith/contracts';
import { Conditions } from './database/conditions.ts';
import type { Sql } from './database/database.ts';
import { mergeableWrite } from './database/mergeable.ts';
import { BY_STATUS } from './endpoints.ts';
import type { EventRow, NewEvent } from './events.ts';
import { STEP_COLUMNS, STREAM } from './steps.ts';

export interface DeliveryRow extends EventRow {
  endpointId: string;
  ordinal: number;
  stream: string;
  conversationId: string | null;
  status: DeliveryStatus;
  attemptCount: number;
  attempts: Attempt[];
  /**
   * When the delivery began to fail, moved forward by any time that does not count. So `triedAt - failingSince` is its
   * failing time.
   */
  failingSince: Instant | null;
  triedAt: Instant | null;
  /** The earliest next try, from the receiver's Retry-After. */
  notBefore: Instant | null;
  /** The span in which the event happened, if tracing was on. */
  traceContext: TraceContext | null;
}

/** Holds for a step that waits for more events, once an event comes that must not wait. */
const ENDS_GATHERING = 'steps.gathering and not excluded.gathering';

/**
 * Adds a `deliver` step for each stream in `queued` that has none. It is due now, unless all its deliveries `may_wait`:
 * then it is gathering. A step that exists is made due if it `isHastened`, and else only locked. The worker takes the
 * same lock before it decides that a stream is empty, so it cannot miss these deliveries.
 */
function wakeStreams(now: string, isHastened = ENDS_GATHERING): string {
  return `insert into steps (kind, subject, due_at, lane, gathering)
    select 'deliver', ${STREAM}, ${now}::bigint + bool_and(may_wait)::int * ${LIMITS.batchWaitSeconds * SECOND}, 'live', bool_and(may_wait)
    from queued where status = 'pending' group by 2 order by 2
    on conflict (subject, kind) do update set revision = excluded.revision, due_at = excluded.due_at, gathering = false
      where ${isHastened}
    returning ${STEP_COLUMNS}`;
}

/** These events open a turn, so the events that follow them can usually take them along. */
const MAY_WAIT =
  "batched and type in ('message.received', 'message.read', 'room.message.received', 'room.message.read')";

/** Holds for a room's event if the endpoint lists all the room's personas. */
const HAS_WHOLE_CAST = `type like 'room.%' and
  (select persona_keys from rooms where key = event.conversation_id) <@ array(select key from personas where id = any(endpoint.persona_ids))`;

const START = mergeableWrite(
  { key: 1 },
  `with queued as (
    select endpoint.id as endpoint_id, event.ordinal, coalesce(event.conversation_id, event.persona_key, event.id) as stream,
      case when disabled_reason is null then 'pending' else 'dead' end as status, ${MAY_WAIT} as may_wait, $4::text as trace_context
    from given join events event on event.id = any($2::text[]) join endpoints endpoint on case when type = 'webhook.test' then endpoint.id = data->>'webhookId'
      else (endpoint.events is null or type = any(endpoint.events)) and (persona_ids is null or data->>'personaId' = any(persona_ids) or ${HAS_WHOLE_CAST}) end
    where disabled_reason is null or type not in ('typing.started', 'room.typing.started')),
  added as (insert into deliveries (endpoint_id, ordinal, stream, status, trace_context)
    select endpoint_id, ordinal, stream, status, trace_context from queued),
  woken as (${wakeStreams('(select min($3::bigint) from given)')}, gathering)
  select (select n from given where $1::text = split_part(subject, '.', 2) or $1::text is null order by $1::text is null limit 1) as "#",
    ${STEP_COLUMNS}, true as fresh from woken where not gathering`,
);

/**
 * Adds a delivery of each event for each endpoint that wants it, and gives the `deliver` steps that this starts. A
 * disabled endpoint's deliveries are dead at once. A test event goes only to its own endpoint, whatever that one's filters.
 * A step that is gathering is left to the sweep, since the next event usually replaces it before it needs a job.
 */
export function startDeliveries(sql: Sql, events: NewEvent[], now: Instant): Promise<DueStep[]> {
  return sql.query(START, [events[0]?.conversationId, events.map(({ id }) => id), now, sql.traceContext?.() ?? null]);
}

/** Joins a delivery's event. `lateral … limit 1` forces a look-up by key, where a plain join could scan the whole log. */
export const ITS_EVENT =
  'lateral (select id, type, at, data, conversation_id from events where ordinal = d.ordinal limit 1) e';

/** Lists an endpoint's deliveries, newest first, with one short scan of the `BY_STATUS` index for each status. */
export function listDeliveries(
  sql: Sql,
  endpointId: string,
  status: DeliveryStatus | undefined,
  before: number,
  limit: number,
): Promise<DeliveryRow[]> {
  return sql.query(
    `select d.*, e.* from (
       select newest.* from unnest($2::text[]) wanted, lateral (
         select * from deliveries where ${BY_STATUS} = $1 || '.' || wanted and ordinal + 0 < $3 order by ordinal + 0 desc limit $4) newest
       order by ordinal desc limit $4) d, ${ITS_EVENT} order by d.ordinal desc`,
    [endpointId, status ? [status] : DeliveryStatus.options, before, limit],
  );
}

const HASTEN = `update steps set revision = nextval('revisions'), due_at = greatest($2, failed.not_before), lane = 'live'
  from failed where kind = 'deliver' and subject = $1 || '.' || failed.stream and not leased
    and due_at > greatest($2, failed.not_before)`;
const FAILED =
  "select stream, not_before from deliveries where endpoint_id = $1 and status = 'pending' and failing_since is not null";

export async function hasFailingDeliveries(sql: Sql, endpointId: string): Promise<boolean> {
  return (await sql.query(`${FAILED} limit 1`, [endpointId])).length > 0;
}

/** Makes the stream that has waited longest due now. */
export function hastenOneStream(sql: Sql, endpointId: string, now: Instant): Promise<DueStep[]> {
  return sql.query(
    `with failed as (${FAILED} and coalesce(not_before, 0) <= $2 order by tried_at limit 1)
     ${HASTEN} returning ${STEP_COLUMNS}`,
    [endpointId, now],
  );
}

/** Makes every stream that waits for a retry due now, or as soon as Retry-After allows. The sweep feeds them in. */
export async function releaseBacklog(sql: Sql, endpointId: string, now: Instant): Promise<void> {
  await sql.query(`with failed as (${FAILED}) ${HASTEN}`, [endpointId, now]);
}

/**
 * Moves each of a conversation's crisis events that waits behind another event to a stream of its own, named by the
 * event.
 */
export function detachCrisisDeliveries(sql: Sql, conversationId: string, now: Instant): Promise<DueStep[]> {
  return sql.query(
    `with queued as (
       update deliveries d set stream = e.id from events e
       where e.ordinal = d.ordinal and e.conversation_id = $1 and d.stream = $1 and d.status = 'pending'
         and (e.data->>'kind' = 'crisis' or e.data->>'category' = 'self_harm')
         and exists (select from deliveries ahead
           where ${STREAM} = d.endpoint_id || '.' || $1 and ahead.status = 'pending' and ahead.ordinal < d.ordinal)
       returning endpoint_id, stream, status, false as may_wait)
     ${wakeStreams('$2')}`,
    [conversationId, now],
  );
}

interface Selection {
  eventId?: string | undefined;
  since?: Instant | undefined;
}

/** Makes one event's delivery, or the dead ones, pending again. Gives how many. */
export async function reviveDeliveries(
  sql: Sql,
  endpointId: string,
  { eventId, since }: Selection,
  now: Instant,
): Promise<number> {
  const chosen = new Conditions([endpointId, since ?? 0, now]);
  if (eventId === undefined) chosen.add(`${BY_STATUS} = $1 || '.' || ?`, 'dead');
  else chosen.add('endpoint_id = $1 and e.id = ?', eventId);
  const [row] = await sql.query<{ count: number }>(
    `with queued as (
       update deliveries d set status = 'pending', failing_since = null, not_before = null from events e
       where e.ordinal = d.ordinal and e.at >= $2 and ${chosen}
       returning endpoint_id, stream, status, false as may_wait),
     woken as (${wakeStreams('$3', 'not steps.leased and steps.due_at > excluded.due_at')})
     select count(*) from queued`,
    chosen.values,
  );
  return row?.count ?? 0;
}
