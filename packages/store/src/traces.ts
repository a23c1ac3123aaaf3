import type { Instant } from '@kith/contracts';
import type { Sql } from './database/database.ts';
import { mergeableWrite } from './database/mergeable.ts';

export interface TraceEntry {
  name: string;
  at: Instant;
  data: Record<string, unknown>;
}

const APPEND = mergeableWrite({ key: 1 }, 'insert into traces (turn_id, entries) select $1, $2 from given');

export async function appendTrace(sql: Sql, turnId: string, entries: TraceEntry[]): Promise<void> {
  await sql.query(APPEND, [turnId, JSON.stringify(entries)]);
}

/** Appends to the trace of an older turn. It does nothing if that turn has been pruned. */
export async function appendLateTrace(sql: Sql, turnId: string, entries: TraceEntry[]): Promise<void> {
  const text = 'insert into traces (turn_id, entries) select id, $2 from turns where id = $1 for key share';
  await sql.query(text, [turnId, JSON.stringify(entries)]);
}

export async function loadTrace(sql: Sql, turnId: string): Promise<TraceEntry[]> {
  const rows = await sql.query<{ entries: TraceEntry[] }>(
    'select entries::json from traces where turn_id = $1 order by ordinal',
    [turnId],
  );
  return rows.flatMap((row) => row.entries);
}

export async function deleteTraces(sql: Sql, conversationId: string): Promise<void> {
  await sql.query('delete from traces where turn_id in (select id from turns where conversation_id = $1)', [
    conversationId,
  ]);
}

type DeleteTraces = (sql: Sql, personaKey: string, texts: string[], after: string) => Promise<string | undefined>;

/** Makes a function that goes through those of a persona's conversations that match `which`, in the order of `place`. */
function tracesDeleter(place: string, which: string): DeleteTraces {
  const text = `with batch as (
      select id, ${place} as place from conversations where persona_key = $1 and ${which} and ${place} > $3 order by ${place} limit 20),
    gone as (delete from traces where turn_id in (
      select turn_id from traces where turn_id in (select id from turns where conversation_id in (select id from batch))
        and exists (select from unnest($2::text[]) part where strpos(entries, part) > 0)))
    select place from batch order by place desc limit 1`;
  return async (sql, personaKey, texts, after) =>
    (await sql.query<{ place: string }>(text, [personaKey, texts, after]))[0]?.place;
}

/** Deletes the traces that have one of these texts, for a persona's next few users. Gives the last of those users. */
export const deleteTracesWith: DeleteTraces = tracesDeleter('user_id', 'user_id is not null');

/** Does the same for a persona's next few seats in rooms. Gives the last of those seats. */
export const deleteSeatTracesWith: DeleteTraces = tracesDeleter('id', 'user_id is null');
