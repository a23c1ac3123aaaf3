// What turns may hold of a message's old text.
import type { Instant } from '@kith/contracts';
import type { Sql } from './database/database.ts';
import { traceHasAny } from './traces.ts';

/** No index finds a turn's bubbles, so they are looked for among this many messages. */
const NEARBY = 200;

/** Lists the turns that had sent a bubble shortly before a `seq`. Their drafts were written without what came then. */
export async function turnsSpeakingBefore(sql: Sql, conversationId: string, seq: number): Promise<string[]> {
  const rows = await sql.query<{ turnId: string }>(
    `select distinct turn_id from (
       select turn_id, author from messages where conversation_id = $1 and seq < $2 order by seq desc limit ${NEARBY}) earlier
     where author = 'persona' and turn_id is not null`,
    [conversationId, seq],
  );
  return rows.map(({ turnId }) => turnId);
}

/** Erases what open turns have recalled and traced. */
export async function clearOpenTurns(sql: Sql, turnIds: string[]): Promise<void> {
  await sql.query(
    'with traced as (delete from traces where turn_id = any($1)) update turns set recalled = null where id = any($1)',
    [turnIds],
  );
}

export async function hasRecalledNow(sql: Sql, turnId: string, messageId: string): Promise<boolean> {
  const text = 'select from turns where id = $1 and strpos(recalled::text, $2) > 0';
  return (await sql.query(text, [turnId, messageId])).length > 0;
}

/** Erases what these seats' searches have found since a time, or only the results that have `mark`. Gives how many. */
export async function clearSearchesSince(sql: Sql, seatIds: string[], since: Instant, mark = ''): Promise<number> {
  const rows = await sql.query(
    `update action_calls set result = null
     where conversation_id = any($1) and name = 'search_memory' and created_at >= $2 and strpos(result, $3) > 0 returning 1`,
    [seatIds, since, mark],
  );
  return rows.length;
}

/** Lists the turns of these seats that ended within a span of time. `|| ''` matches the `turns_by_end` index. */
export async function turnsEndedWithin(
  sql: Sql,
  seatIds: string[],
  from: Instant,
  through: Instant,
): Promise<string[]> {
  const text = "select id from turns where conversation_id || '' = any($1) and ended_at between $2 and $3";
  return (await sql.query<{ id: string }>(text, [seatIds, from, through])).map(({ id }) => id);
}

/** Deletes the traces of turns. With `texts`, it deletes only those that have one of them. */
export async function deleteTracesOf(sql: Sql, turnIds: string[], texts: string[] | null): Promise<void> {
  await sql.query(
    `delete from traces where turn_id = any(case when $2::text[] is null then $1::text[] else array(
       select turn_id from traces t where turn_id = any($1) and ${traceHasAny('$2')}) end)`,
    [turnIds, texts],
  );
}
