// Queries for a program that runs steps by itself, perhaps on a database that a service uses too.
import type { DueStep, Instant, KithEvent, Metadata, StepKind } from '@kith/contracts';
import type { Sql } from './database/database.ts';
import { type EventRow, toEvent } from './events.ts';
import type { MessageRow } from './messages.ts';
import { STEP_COLUMNS } from './steps.ts';

const WRITTEN_HERE = 'xmin = pg_current_xact_id()::xid';

export async function findStep(sql: Sql, subject: string, kind: StepKind): Promise<DueStep | undefined> {
  const text = `select ${STEP_COLUMNS} from steps where subject = $1 and kind = $2`;
  return (await sql.query<DueStep>(text, [subject, kind]))[0];
}

/** Keeps the steps that this transaction wrote from every sweep until `until`. Gives them with their true times. */
export function reserveSteps(sql: Sql, subject: string, until: Instant): Promise<DueStep[]> {
  return sql.query(
    `with written as (select ${STEP_COLUMNS} from steps where subject = $1 and due_at <> $2 and ${WRITTEN_HERE}),
       reserved as (update steps set due_at = $2 where subject = $1 and kind in (select kind from written))
     select * from written`,
    [subject, until],
  );
}

/** Takes back the events that this transaction wrote, with their deliveries, so that no webhook or stream sees them. */
export async function takeEvents(sql: Sql, conversationId: string): Promise<KithEvent[]> {
  const rows = await sql.query<EventRow>(
    `with taken as (delete from events where conversation_id = $1 and ${WRITTEN_HERE} returning ordinal, id, type, at, data)
     select id, type, at, data from taken order by ordinal`,
    [conversationId],
  );
  return rows.map(toEvent);
}

export interface Occupancy {
  inboundMetadata: Metadata;
  hasMessages: boolean;
  /** The conversation has a turn that no message started, and that does not have the given client id. */
  hasOtherOpener: boolean;
}

export async function occupancyOf(sql: Sql, conversationId: string, clientId: string): Promise<Occupancy | undefined> {
  const rows = await sql.query<Occupancy>(
    `select inbound_metadata, exists (select from messages where conversation_id = $1) as has_messages,
       exists (select from turns where conversation_id = $1 and trigger <> 'message' and client_id is distinct from $2)
         as has_other_opener
     from conversations where id = $1`,
    [conversationId, clientId],
  );
  return rows[0];
}

/**
 * Deletes a conversation's turns and its own steps. Messages that were not answered stay, as history. So does an `adopt`
 * step, which nothing would order again.
 */
export async function clearTurns(sql: Sql, conversationId: string): Promise<void> {
  await sql.query(
    `with pending as (delete from steps where (subject = $1 and kind <> 'adopt')
         or subject in (select $1 || '.' || id from turns where conversation_id = $1)),
       unanswered as (update messages set status = 'settled' where conversation_id = $1 and status in ('received', 'read'))
     delete from turns where conversation_id = $1`,
    [conversationId],
  );
}

export interface StoredLine extends Pick<MessageRow, 'id' | 'seq' | 'author' | 'text' | 'at'> {
  /** The persona wrote the line, and no history has shown yet that it was sent. */
  drafted: boolean;
}

/** Lists what both sides said from `since` on, and the latest drafted bubbles of any time, oldest first. */
export function linesSince(sql: Sql, conversationId: string, since: Instant): Promise<StoredLine[]> {
  return sql.query(
    `select id, seq, author, text, at, author = 'persona' and turn_id is not null as drafted from messages
     where conversation_id = $1 and author in ('user', 'persona') and deleted_at is null and (at >= $2 or id in (
       select id from messages where conversation_id = $1 and author = 'persona' and turn_id is not null order by seq desc limit 50))
     order by at, seq`,
    [conversationId, since],
  );
}

/** Records that drafted bubbles were sent, at these times. */
export async function confirmBubbles(sql: Sql, bubbles: { id: string; at: Instant }[]): Promise<void> {
  await sql.query(
    `update messages m set at = sent.at, turn_id = null
     from jsonb_to_recordset($1) as sent (id text, at bigint) where m.id = sent.id`,
    [JSON.stringify(bubbles)],
  );
}

export async function deleteMessages(sql: Sql, ids: string[]): Promise<void> {
  await sql.query('delete from messages where id = any($1)', [ids]);
}

/** Hands a stored message to a turn again. It keeps its id, which facts cite, and its place before sleep's watermark. */
export async function reopenMessage(sql: Sql, id: string, turnId: string): Promise<void> {
  await sql.query("update messages set status = 'received', read_at = null, turn_id = $2 where id = $1", [id, turnId]);
}

/** Gives a message an earlier time, and the search terms that go with that date. */
export async function backdateMessage(sql: Sql, id: string, at: Instant, terms: number[]): Promise<void> {
  await sql.query('update messages set at = $2, terms = $3 where id = $1', [id, at, terms]);
}
