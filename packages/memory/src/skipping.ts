// A turn's search skips the newest messages, which its prompt shows anyway.
import type { Sql } from '@kith/store';
import type { Search } from './query.ts';

export const SEARCHABLE = "not hidden and status <> 'undelivered' and author <> 'system'";

/** The tokens that a line's speaker and time, or an answer's flags, add to its text in a prompt. */
export const LINE_TOKENS = 22;

/**
 * Selects the time of the newest message that is not skipped. It estimates a message's tokens as half its bytes plus
 * `LINE_TOKENS`, which is never too few.
 */
const LAST_TIME = `select at from (
    select at, seq, row_number() over newest as count, sum((octet_length(text) + octet_length(attachments::text)) / 2 + ${LINE_TOKENS}) over newest as tokens
    from messages where conversation_id = $1 and ${SEARCHABLE} window newest as (order by at desc, seq desc rows unbounded preceding)) m
  where count > $2::int or tokens > $3::int or (at < $4::bigint and seq <= $5::bigint) limit 1`;

const LAST_SEQ = `select seq from messages where conversation_id = $1 and ${SEARCHABLE} order by seq desc offset $6::int limit 1`;

/** Selects one row with `last_time` and `last_seq`. A message past either is skipped. `skipping` gives $1 to $6. */
export const UNSKIPPED = `(select coalesce((${LAST_TIME}), -1e15::bigint) as last_time, coalesce((${LAST_SEQ}), 0) as last_seq offset 0)`;

export function skipping({ conversationId, skipWithin, skipAlways = 0 }: Search): unknown[] {
  const { count = 0, tokens = 0, since = 0, orAfterSeq = 0 } = skipWithin ?? {};
  return [conversationId, count, tokens, since, orAfterSeq, skipAlways];
}

/** Gives the keys of the messages that a search leaves out. */
export async function skippedKeys(sql: Sql, search: Search): Promise<string[]> {
  if (!search.conversationId || (!search.skipWithin && !search.skipAlways)) return [];
  const rows = await sql.query<{ key: string }>(
    `select seq::text as key from ${UNSKIPPED} u, lateral (
       select seq from messages where conversation_id = $1 and at > last_time
       union select seq from messages where conversation_id = $1 and seq > last_seq) skipped`,
    skipping(search),
  );
  return rows.map(({ key }) => key);
}
