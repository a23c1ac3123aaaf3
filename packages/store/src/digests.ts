// Digests and their periods. Whatever changes one has its chat's lock.

import type { Digest, DigestRequest, DigestStatus, Instant } from '@kith/contracts';
import type { Sql } from './database/database.ts';
import { type MessageRow, SPEAKER, type Speaker } from './messages.ts';
import { attachmentsWithin } from './shortening.ts';

/** A digest sums up the messages after `afterSeq` and up to `throughSeq`. */
export interface DigestRow extends Pick<Digest, 'id' | 'triggerId' | 'text' | 'messages' | 'leftOut' | 'failure'> {
  conversationId: string;
  status: DigestStatus;
  request: DigestRequest;
  afterSeq: number;
  throughSeq: number;
  /** The text so far sums up the messages up to here. */
  readSeq: number;
  fromAt: Instant;
  untilAt: Instant;
  /** The id of its latest `digest.ready` event. */
  eventId: string | null;
}

/** A place in a chat. */
export interface DigestMark {
  seq: number;
  at: Instant;
}

type DigestedMessage = Pick<MessageRow, 'id' | 'seq' | 'at' | 'author' | 'text' | 'attachments' | keyof Speaker>;

/** Matches the messages that a digest may read. */
const DIGESTIBLE = "not hidden and deleted_at is null and author <> 'system' and status <> 'undelivered'";

export async function saveDigest(sql: Sql, digest: DigestRow): Promise<void> {
  const { id, conversationId, triggerId, afterSeq, fromAt, status, throughSeq, readSeq, untilAt, failure } = digest;
  await sql.query(
    `insert into digests (id, conversation_id, trigger_id, after_seq, from_at, status, through_seq, read_seq, until_at,
       request, text, messages, left_out, failure, event_id)
     values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10::jsonb, $11, $12, $13, $14::jsonb, $15)
     on conflict (id) do update set status = $6, through_seq = $7, read_seq = $8, until_at = $9, request = $10::jsonb,
       text = $11, messages = $12, left_out = $13, failure = $14::jsonb, event_id = $15`,
    [
      ...[id, conversationId, triggerId, afterSeq, fromAt, status, throughSeq, readSeq, untilAt],
      ...[JSON.stringify(digest.request), digest.text, digest.messages, digest.leftOut],
      ...[failure && JSON.stringify(failure), digest.eventId],
    ],
  );
}

export async function findDigest(sql: Sql, id: string): Promise<DigestRow | undefined> {
  return (await sql.query<DigestRow>('select * from digests where id = $1', [id]))[0];
}

/** Finds a trigger's digest of a chat that is being written for the first time. */
export async function findOpenDigest(sql: Sql, chatId: string, triggerId: string): Promise<DigestRow | undefined> {
  const text = `select * from digests
    where conversation_id = $1 and status = 'pending' and trigger_id = $2 and event_id is null`;
  return (await sql.query<DigestRow>(text, [chatId, triggerId]))[0];
}

export async function findDigestMark(sql: Sql, chatId: string, triggerId: string): Promise<DigestMark | undefined> {
  const text = 'select seq, at from digest_marks where conversation_id = $1 and trigger_id = $2';
  return (await sql.query<DigestMark>(text, [chatId, triggerId]))[0];
}

/** Has the trigger's next digest of the chat begin at this mark. An earlier mark changes nothing. */
export async function moveDigestMark(sql: Sql, chatId: string, triggerId: string, mark: DigestMark): Promise<void> {
  await sql.query(
    `insert into digest_marks (conversation_id, trigger_id, seq, at) values ($1, $2, $3, $4)
     on conflict (conversation_id, trigger_id) do update set seq = $3, at = $4 where digest_marks.seq < $3`,
    [chatId, triggerId, mark.seq, mark.at],
  );
}

/** Has the trigger's next digest begin where this one ends. */
export function markDigestEnd(sql: Sql, { conversationId, triggerId, throughSeq, untilAt }: DigestRow): Promise<void> {
  return moveDigestMark(sql, conversationId, triggerId, { seq: throughSeq, at: untilAt });
}

/** Takes back `markDigestEnd`, unless a later digest has moved the mark on. */
export async function reopenDigestPeriod(sql: Sql, digest: DigestRow): Promise<void> {
  await sql.query(
    'update digest_marks set seq = $3, at = $4 where conversation_id = $1 and trigger_id = $2 and seq = $5',
    [digest.conversationId, digest.triggerId, digest.afterSeq, digest.fromAt, digest.throughSeq],
  );
}

/** Gives the place just before the oldest of a chat's last `count` messages, if it has any. */
export async function markBeforeLast(sql: Sql, chatId: string, count: number): Promise<DigestMark | undefined> {
  const text = `select min(seq) - 1 as seq, min(at) as at
    from (select seq, at from messages where conversation_id = $1 order by seq desc limit $2) newest having count(*) > 0`;
  return (await sql.query<DigestMark>(text, [chatId, count]))[0];
}

export async function hasUserWrittenIn(
  sql: Sql,
  { conversationId, afterSeq, throughSeq }: DigestRow,
): Promise<boolean> {
  const text = `select from messages
    where conversation_id = $1 and seq > $2 and seq <= $3 and author = 'user' and ${DIGESTIBLE} limit 1`;
  return (await sql.query(text, [conversationId, afterSeq, throughSeq])).length > 0;
}

/** Lists the next messages that a digest has yet to read, oldest first. */
export function unreadByDigest(sql: Sql, digest: DigestRow, limit: number): Promise<DigestedMessage[]> {
  return sql.query(
    `select id, seq, at, author, text, ${SPEAKER}, ${attachmentsWithin('2000')} as attachments
     from (select * from messages where conversation_id = $1 and seq > $2 and seq <= $3 and ${DIGESTIBLE} order by seq limit $4) m
     order by seq`,
    [digest.conversationId, digest.readSeq, digest.throughSeq, limit],
  );
}

/** Deletes the skipped digests that began where this one does, so that a silent chat keeps only one. */
export async function deleteSkippedBefore(sql: Sql, { conversationId, triggerId, afterSeq }: DigestRow): Promise<void> {
  await sql.query(
    "delete from digests where conversation_id = $1 and trigger_id = $2 and after_seq = $3 and status = 'skipped'",
    [conversationId, triggerId, afterSeq],
  );
}

interface AffectedDigest extends DigestRow {
  /** The place of its `digest.ready` in the log, while that is there. */
  ordinal: number | null;
  /** A mail or a webhook has yet to carry it. */
  isOnItsWay: boolean;
}

/** Lists a chat's digests whose text, whole or so far, was made from one of these messages. */
export function digestsMadeFrom(sql: Sql, chatId: string, messageIds: string[]): Promise<AffectedDigest[]> {
  return sql.query(
    `with changed as materialized (select seq from messages where id = any($2))
     select d.*, e.ordinal,
       exists (select from digest_mails where digest_id = d.id and status = 'pending')
         or exists (select from deliveries where ordinal = e.ordinal and status = 'pending') as is_on_its_way
     from digests d left join events e on e.id = d.event_id
     where d.conversation_id = $1 and d.text is not null and exists (select from changed where seq > after_seq and seq <= read_seq)`,
    [chatId, messageIds],
  );
}

/** Lists a chat's digests before an id, newest first. */
export function listDigests(
  sql: Sql,
  chatId: string,
  { triggerId, before = '~', limit }: { triggerId?: string | undefined; before?: string | undefined; limit: number },
): Promise<DigestRow[]> {
  return sql.query(
    'select * from digests where conversation_id = $1 and id < $2 and trigger_id = coalesce($3, trigger_id) order by id desc limit $4',
    [chatId, before, triggerId ?? null, limit],
  );
}
