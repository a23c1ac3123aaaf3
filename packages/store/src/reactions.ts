// Each reaction is a row. Its message also keeps a summary of them, so that a list costs the same however many there are.
// Whoever calls a function that changes rows has the conversation's lock.
import { type Instant, LIMITS, type Reaction } from '@kith/contracts';
import type { Sql } from './database/database.ts';
import { type Quote, quoteOf } from './quotes.ts';

export interface Reactor {
  author: Reaction['author'];
  /** The id of the user or of the persona. */
  reactorId: string;
}

export interface ReactionRow extends Reactor {
  messageId: string;
  conversationId: string;
  emoji: string;
  seq: number;
  at: Instant;
}

export interface ReactionSummary {
  /** The personas' reactions and the newest by users, oldest first. */
  listed: Reaction[];
  counts: Record<string, number>;
}

const OF_MESSAGE = 'reactions where message_id = m.id';

async function summarize(sql: Sql, messageIds: string[]): Promise<void> {
  await sql.query(
    `update messages m set reaction_summary = (
       select jsonb_build_object(
         'listed', jsonb_agg(jsonb_build_object('emoji', emoji, 'author', author, author || 'Id', reactor_id) order by seq),
         'counts', (select jsonb_object_agg(emoji, count) from (
           select emoji, count(*) from ${OF_MESSAGE} group by emoji order by 2 desc, min(seq) limit $2) most))
       from ((select * from ${OF_MESSAGE} and author = 'persona')
         union all (select * from ${OF_MESSAGE} and author = 'user' order by seq desc limit $2)) listed
       having count(*) > 0)
     where id = any($1)`,
    [messageIds, LIMITS.listedReactions],
  );
}

const BY_REACTOR = 'message_id = $1 and author = $2 and reactor_id = $3';

export async function emojiOf(sql: Sql, messageId: string, { author, reactorId }: Reactor): Promise<string | null> {
  const text = `select emoji from reactions where ${BY_REACTOR}`;
  return (await sql.query<{ emoji: string }>(text, [messageId, author, reactorId]))[0]?.emoji ?? null;
}

export async function putReaction(sql: Sql, row: ReactionRow): Promise<void> {
  const { messageId, author, reactorId, conversationId, emoji, seq, at } = row;
  await Promise.all([
    sql.query(
      `insert into reactions (message_id, author, reactor_id, conversation_id, emoji, seq, at) values ($1, $2, $3, $4, $5, $6, $7)
       on conflict (message_id, author, reactor_id) do update set emoji = $5, seq = $6, at = $7`,
      [messageId, author, reactorId, conversationId, emoji, seq, at],
    ),
    summarize(sql, [messageId]),
  ]);
}

export async function deleteReaction(sql: Sql, messageId: string, { author, reactorId }: Reactor): Promise<void> {
  await Promise.all([
    sql.query(`delete from reactions where ${BY_REACTOR}`, [messageId, author, reactorId]),
    summarize(sql, [messageId]),
  ]);
}

const OF_USER = "author = 'user' and conversation_id = $1 and reactor_id = $2";

/** Deletes some of a user's reactions in a room, and gives how many that was. */
export async function deleteReactionsOf(sql: Sql, roomKey: string, userId: string, limit: number): Promise<number> {
  const gone = await sql.query<{ messageId: string }>(
    `delete from reactions where ctid = any(array(select ctid from reactions where ${OF_USER} limit $3)) returning message_id`,
    [roomKey, userId, limit],
  );
  const ids = gone.map(({ messageId }) => messageId);
  if (ids.length > 0) await summarize(sql, ids);
  return ids.length;
}

/** Lists a user's reactions in a room, oldest first. */
export function everyReactionOf(sql: Sql, roomKey: string, userId: string): Promise<ReactionRow[]> {
  return sql.query(`select * from reactions where ${OF_USER} order by seq`, [roomKey, userId]);
}

export function reactionsOfUserTo(sql: Sql, messageIds: string[], userId: string): Promise<ReactionRow[]> {
  const text = "select * from reactions where message_id = any($1) and author = 'user' and reactor_id = $2";
  return sql.query(text, [messageIds, userId]);
}

/** Counts one more reaction by a user, and gives how many they had made before it in this minute, in all chats. */
export async function countReaction(sql: Sql, conversationId: string, userId: string, minute: number): Promise<number> {
  const [row] = await sql.query<{ count: number }>(
    `with counted as (
       update user_participants set reaction_minute = $3, reaction_count = case when reaction_minute = $3 then reaction_count + 1 else 1 end
       where conversation_id = $1 and user_id = $2)
     select coalesce(sum(reaction_count), 0) as count from user_participants where user_id = $2 and reaction_minute = $3`,
    [conversationId, userId, minute],
  );
  return row?.count ?? 0;
}

/** One emoji on one message, with a few of those who chose it. */
export interface ReactionGroup {
  emoji: string;
  quote: Quote;
  count: number;
  reactors: Reactor[];
}

/** A prompt's reactions are picked from this many of the newest. */
const IN_VIEW = 1000;

/** Lists the latest reactions after a `seq` that a model may see. Those by a persona or to its messages come first. */
export function reactionsAfter(
  sql: Sql,
  conversationId: string,
  { seq, personaId }: { seq: number; personaId: string },
  most: { groups: number; reactors: number },
): Promise<ReactionGroup[]> {
  return sql.query(
    `select emoji, quote, count, reactors from (
       select *, ${quoteOf('message_id')} as quote from (
         select message_id, emoji, count(*), max(seq) as newest, bool_or(is_own) as is_own,
           to_json((array_agg(json_build_object('author', author, 'reactorId', reactor_id) order by is_own desc, seq desc))[1:$5::int]) as reactors
         from (select *, author = 'persona' and reactor_id = $3 as is_own from reactions
           where conversation_id = $1 and seq > $2 order by seq desc limit ${IN_VIEW}) latest
         group by message_id, emoji) grouped offset 0) quoted
     where quote is not null order by is_own or coalesce(quote->>'personaId' = $3, false) desc, newest desc limit $4`,
    [conversationId, seq, personaId, most.groups, most.reactors],
  );
}
