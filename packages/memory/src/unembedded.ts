// Finds the facts and messages that need a vector.
import { LIMITS } from '@kith/contracts';
import { type Sql, WHOLE_TEXT } from '@kith/store';
import type { Space } from './facts.ts';
import { SEARCHABLE } from './skipping.ts';
import type { Unembedded } from './vectors.ts';

/** A conversation's mark moves in steps of at least this many messages, so a short chat has none. */
const MARK_EVERY = 64;

const FACTS = `select id as key, null as message_id, (select left(statement, ${LIMITS.text}) from facts where id = i.id) as text
  from (select id from fact_index where space = $1 and lore is null
    and not exists (select from vectors where space = $1 and key = fact_index.id and model = $2)
    order by ordinal desc limit $3) i`;

/** A message gets no vector while a file of it is being opened, and the mark does not pass it. */
const IS_PENDING = `attachments @> '[{"perception": "pending"}]'`;

// `offset 0` makes Postgres look up each message's vector, where it might otherwise read all of the conversation's.
const missingPastMark = (
  place: string,
): string => `(select seq, id, ${WHOLE_TEXT} as text, ${IS_PENDING} as is_pending from messages
    where conversation_id = $1 and ${place} > (select seq from mark) and ${SEARCHABLE}
      and (text ~ '\\S' or attachments @? '$[*].description ? (@ like_regex "[^ ]")' or ${IS_PENDING})
      and not exists (select from vectors where space = $1 and key = seq::text and model = $2 offset 0)
    order by ${place} limit $3)`;

// Messages commit in the order of their `seq`, and an edit takes a later one. So the search starts at the conversation's
// mark, and moves the mark up to the first message that it finds.
const MESSAGES = `with mark as (select coalesce(max(seq), 0) as seq from embedding_marks where conversation_id = $1 and model = $2),
  missing as (${missingPastMark('seq')} union ${missingPastMark('edited_seq')} order by seq limit $3),
  reached as (select coalesce(min(seq) - 1, (select max(seq) from messages where conversation_id = $1), 0) as seq from missing),
  moved as (
    insert into embedding_marks (conversation_id, model, seq)
    select id, $2, (select seq from reached) from conversations
    where id = $1 and ((select seq from reached) >= (select seq from mark) + ${MARK_EVERY}
      or exists (select from embedding_marks where conversation_id = $1 and model <> $2))
    for key share
    on conflict (conversation_id) do update set (model, seq) = (excluded.model, excluded.seq))
  select seq::text as key, id as message_id, text from missing where not is_pending order by seq`;

/** Gives up to `limit` texts of a space that have no vector of this model: the newest facts, then the oldest messages. */
export async function unembedded(
  sql: Sql,
  space: Space,
  model: string,
  { withMessages, limit }: { withMessages: boolean; limit: number },
): Promise<Unembedded[]> {
  const facts = await sql.query<Unembedded>(FACTS, [space, model, limit]);
  if (!withMessages || facts.length === limit) return facts;
  return [...facts, ...(await sql.query<Unembedded>(MESSAGES, [space, model, limit - facts.length]))];
}
