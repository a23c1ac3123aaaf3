import type { Instant } from '@kith/contracts';
import type { Sql } from './database/database.ts';
import { mergeableWrite } from './database/mergeable.ts';
import {
  addPart,
  beginsWith,
  joined,
  type Lists,
  nextPart,
  PARTS_OF_TRACE,
  type PromptEnd,
  restOf,
  type Sizes,
} from './prompt-chains.ts';

export interface TraceEntry {
  name: string;
  at: Instant;
  data: Record<string, unknown>;
  /** How many items of these lists in `data` the next turn is likely to begin with too. They are stored only once. */
  lasting?: Sizes | undefined;
}

/** The lists of an entry that `isChained` go on from the parts that its row names. */
type StoredEntry = Omit<TraceEntry, 'lasting'> & { isChained?: true };

const APPEND = mergeableWrite({ key: 1 }, 'insert into traces (turn_id, entries) select $1, $2 from given');

interface Traced {
  seatId: string;
  turnId: string;
  /** As `lockPromptEnd` gave it in this transaction. Without it, a prompt begins a new chain. */
  promptEnd?: PromptEnd | undefined;
}

export async function appendTrace(sql: Sql, traced: Traced, entries: TraceEntry[]): Promise<void> {
  const first = entries.find(({ lasting }) => lasting);
  if (!first?.lasting) return void (await sql.query(APPEND, [traced.turnId, JSON.stringify(entries)]));
  const part = nextPart(first.data as Lists, first.lasting, traced.promptEnd);
  const stored = entries.map(({ lasting, ...entry }): StoredEntry => {
    const lists = entry.data as Lists;
    const isChained = lists === first.data || (lasting && beginsWith(lists, part.end));
    return isChained ? { ...entry, data: { ...lists, ...restOf(lists, part.end.sizes) }, isChained } : entry;
  });
  await addPart(sql, traced, part, JSON.stringify(stored));
}

/** Appends to the trace of an older turn. It does nothing if that turn has been pruned. */
export async function appendLateTrace(sql: Sql, turnId: string, entries: TraceEntry[]): Promise<void> {
  const text = 'insert into traces (turn_id, entries) select id, $2 from turns where id = $1 for key share';
  await sql.query(text, [turnId, JSON.stringify(entries)]);
}

export async function loadTrace(sql: Sql, turnId: string): Promise<TraceEntry[]> {
  const rows = await sql.query<{ entries: StoredEntry[]; parts: Lists[] | null }>(
    `select entries::json, (select json_agg(content::json order by part) from ${PARTS_OF_TRACE}) as parts
     from traces t where turn_id = $1 order by ordinal`,
    [turnId],
  );
  return rows.flatMap(({ entries, parts }) =>
    entries.map(({ isChained, ...entry }) =>
      isChained && parts ? { ...entry, data: { ...entry.data, ...joined([...parts, entry.data as Lists]) } } : entry,
    ),
  );
}

/** Gives the SQL that tells whether the trace row `t`, with the start of its prompt, has one of an array of texts. */
export const traceHasAny = (texts: string): string =>
  `(exists (select from unnest(${texts}::text[]) sought where strpos(t.entries, sought) > 0)
    or exists (select from unnest(${texts}::text[]) sought, ${PARTS_OF_TRACE} and strpos(content, sought) > 0))`;

export async function deleteTraces(sql: Sql, conversationId: string): Promise<void> {
  await sql.query('delete from traces where turn_id in (select id from turns where conversation_id = $1)', [
    conversationId,
  ]);
}

type DeleteTraces = (sql: Sql, personaKey: string, texts: string[], after: string) => Promise<string | undefined>;

/**
 * Makes a function that goes through those of a persona's conversations that match `which`, in the order of `place`. It
 * locks a conversation before its traces, as an erasure does, with a lock that holds up no turn.
 */
function tracesDeleter(place: string, which: string): DeleteTraces {
  const text = `with batch as (
      select id, ${place} as place from conversations where persona_key = $1 and ${which} and ${place} > $3
      order by ${place} limit 20 for key share),
    gone as (delete from traces where turn_id in (
      select turn_id from traces t where turn_id in (select id from turns where conversation_id in (select id from batch))
        and ${traceHasAny('$2')}))
    select place from batch order by place desc limit 1`;
  return async (sql, personaKey, texts, after) =>
    (await sql.query<{ place: string }>(text, [personaKey, texts, after]))[0]?.place;
}

/** Deletes the traces that have one of these texts, for a persona's next few users. Gives the last of those users. */
export const deleteTracesWith: DeleteTraces = tracesDeleter('user_id', 'user_id is not null');

/** Does the same for a persona's next few seats in rooms. Gives the last of those seats. */
export const deleteSeatTracesWith: DeleteTraces = tracesDeleter('id', 'user_id is null');
