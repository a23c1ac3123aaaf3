import type { DueStep, Instant, TurnState, Visibility } from '@kith/contracts';
import type { Recalled, Turn } from '@kith/core';
import { type CallRow, shownCallsQuery } from './action-calls.ts';
import type { ActionOffer } from './actions.ts';
import { camel } from './database/camel.ts';
import { listColumns } from './database/columns.ts';
import { Conditions } from './database/conditions.ts';
import type { Sql } from './database/database.ts';
import type { Profile } from './personas.ts';
import { IS_TURN_STEP, STEP_COLUMNS } from './steps.ts';
import { fromStoredTurn, toStoredTurn } from './turn-progress.ts';

export interface TraceEntry {
  name: string;
  at: Instant;
  data: Record<string, unknown>;
}

export type { Recalled };

export const TURN = listColumns<Turn>({
  id: 'text',
  state: 'text',
  trigger: 'text',
  isOpen: 'bool',
  createdAt: 'bigint',
  endedAt: 'bigint',
  outcome: 'text',
  code: 'text',
  detail: 'text',
  progress: 'json',
});

const SAVE = `insert into turns (conversation_id, recalled, ${TURN.names}) values ($1, $2, ${TURN.parameters(3)})
  on conflict (id) do update
    set (state, is_open, outcome, code, detail, progress, ended_at) =
        (excluded.state, excluded.is_open, excluded.outcome, excluded.code, excluded.detail, excluded.progress, excluded.ended_at),
      recalled = case when excluded.is_open then coalesce(excluded.recalled, turns.recalled) end`;

/** Inserts or updates a turn. What it recalled is kept only while the turn is open. */
export async function saveTurn(sql: Sql, conversationId: string, turn: Turn, recalled?: Recalled[]): Promise<void> {
  await sql.query(SAVE, [
    conversationId,
    recalled && turn.isOpen ? JSON.stringify(recalled) : null,
    ...TURN.valuesOf(toStoredTurn(turn)),
  ]);
}

const TRACE = 'insert into traces (turn_id, entries) values ($1, $2)';

export async function appendTrace(sql: Sql, turnId: string, entries: TraceEntry[]): Promise<void> {
  await sql.query(TRACE, [turnId, JSON.stringify(entries)]);
}

/** Appends to the trace of an older turn. It does nothing if that turn has been pruned. */
export async function appendLateTrace(sql: Sql, turnId: string, entries: TraceEntry[]): Promise<void> {
  const text = 'insert into traces (turn_id, entries) select id, $2 from turns where id = $1 for key share';
  await sql.query(text, [turnId, JSON.stringify(entries)]);
}

export async function nameTurn(sql: Sql, id: string, clientId: string, digest: string): Promise<void> {
  await sql.query('update turns set client_id = $2, digest = $3 where id = $1', [id, clientId, digest]);
}

export async function findNamedTurn(
  sql: Sql,
  conversationId: string,
  clientId: string,
): Promise<{ id: string; digest: string } | undefined> {
  const text = 'select id, digest from turns where conversation_id = $1 and client_id = $2';
  return (await sql.query<{ id: string; digest: string }>(text, [conversationId, clientId]))[0];
}

/** The long texts that a draft needs: its persona's profile and actions, the calls made, and what the open turn recalled. */
export interface DraftNotes {
  profile: Profile;
  recalled: Recalled[];
  actions: ActionOffer[];
  calls: CallRow[];
}

const DRAFT_NOTES = `select seed as "profile.seed", hints as "profile.hints", biography as "profile.biography",
    coalesce((select recalled from turns where conversation_id = $1 and is_open), '[]') as recalled,
    (select json_agg(a) from (select id, name, description, parameters, approval, expiry_seconds from actions
       where persona_key = f.persona_key order by name) a) as actions,
    (select json_agg(c) from (${shownCallsQuery('$1', '$2::bigint')}) c) as calls
  from profiles f where persona_key = (select persona_key from conversations where id = $1)`;

export async function loadDraftNotes(sql: Sql, conversationId: string, now: Instant): Promise<DraftNotes | undefined> {
  type Row = Omit<DraftNotes, 'actions' | 'calls'> & Record<'actions' | 'calls', object[] | null>;
  const [row] = await sql.query<Row>(DRAFT_NOTES, [conversationId, now]);
  return (
    row && { ...row, actions: row.actions?.map(camel<ActionOffer>) ?? [], calls: row.calls?.map(camel<CallRow>) ?? [] }
  );
}

export interface ListedTurn extends Turn {
  conversationId: string;
  personaId: string;
  userId: string;
}

const LISTED = `select t.*, p.id as persona_id, c.user_id
  from turns t join conversations c on c.id = t.conversation_id join personas p on p.key = c.persona_key`;

export async function findTurn(sql: Sql, id: string): Promise<ListedTurn | undefined> {
  const [row] = await sql.query<ListedTurn>(`${LISTED} where t.id = $1`, [id]);
  return row && fromStoredTurn(row);
}

export interface PlannedOpener {
  id: string;
  readyAt: Instant;
  anyHour: boolean;
}

/** Lists the conversation's openers that have neither opened nor ended. */
export function plannedOpeners(sql: Sql, conversationId: string): Promise<PlannedOpener[]> {
  return sql.query(
    `select id, (progress->>'readyAt')::bigint as ready_at, (progress->'opening'->>'anyHour')::boolean as any_hour
     from turns where conversation_id = $1 and trigger = 'opener' and not is_open and ended_at is null`,
    [conversationId],
  );
}

export async function listTurns(
  sql: Sql,
  filter: Visibility & { state?: TurnState | undefined },
  beforeId: string,
  limit: number,
): Promise<ListedTurn[]> {
  const where = new Conditions([beforeId, limit])
    .add(
      `t.state = ? and ${filter.state === 'failed' ? 't.code is not null' : filter.state === 'completed' ? 'true' : 't.ended_at is null'}`,
      filter.state,
    )
    .add('t.conversation_id = ?', filter.conversationId)
    .add('p.id = any(?)', filter.personaIds);
  const text = `${LISTED} where t.id < $1 and ${where} order by t.id desc limit $2`;
  return (await sql.query<ListedTurn>(text, where.values)).map((row) => fromStoredTurn(row));
}

export async function loadTrace(sql: Sql, turnId: string): Promise<TraceEntry[]> {
  const rows = await sql.query<{ entries: TraceEntry[] }>(
    'select entries::json from traces where turn_id = $1 order by ordinal',
    [turnId],
  );
  return rows.flatMap((row) => row.entries);
}

export async function inboundIdsOf(sql: Sql, conversationId: string, turnId: string): Promise<string[]> {
  const rows = await sql.query<{ id: string }>(
    "select id from messages where conversation_id = $1 and turn_id = $2 and author = 'user' order by seq",
    [conversationId, turnId],
  );
  return rows.map((row) => row.id);
}

export async function deleteTraces(sql: Sql, conversationId: string): Promise<void> {
  await sql.query('delete from traces where turn_id in (select id from turns where conversation_id = $1)', [
    conversationId,
  ]);
}

/** Deletes the traces that have one of these texts, for a persona's next few users. Gives the last of those users. */
export async function deleteTracesWith(
  sql: Sql,
  personaKey: string,
  texts: string[],
  afterUserId: string,
): Promise<string | undefined> {
  const [last] = await sql.query<{ userId: string }>(
    `with batch as (select id, user_id from conversations where persona_key = $1 and user_id > $3 order by user_id limit 20),
       gone as (delete from traces where turn_id in (
         select turn_id from traces where turn_id in (select id from turns where conversation_id in (select id from batch))
           and exists (select from unnest($2::text[]) part where strpos(entries, part) > 0)))
     select user_id from batch order by user_id desc limit 1`,
    [personaKey, texts, afterUserId],
  );
  return last?.userId;
}

/**
 * Restarts each of a persona's turns that has recalled and not yet sent a bubble. A model call under way then changes
 * nothing, since its step has moved. The caller must have locked the persona.
 */
export function dropDrafts(sql: Sql, personaKey: string, now: Instant): Promise<DueStep[]> {
  return sql.query(
    `with dropped as (
       update turns set progress = progress::jsonb || '{"stale": true, "bubbles": []}', recalled = null
       where is_open and state <> 'waiting' and progress->>'sent' = '0'
         and conversation_id in (select id from conversations where persona_key = $1) returning conversation_id)
     update steps set revision = nextval('revisions'), due_at = $2, attempts = 0
     where subject in (select conversation_id from dropped) and ${IS_TURN_STEP} and due_at is not null returning ${STEP_COLUMNS}`,
    [personaKey, now],
  );
}

/** Lists the conversations of a persona whose open turn recalled this memory. */
export async function recalling(sql: Sql, personaKey: string, memoryId: string): Promise<string[]> {
  const rows = await sql.query<{ conversationId: string }>(
    `select conversation_id from turns where is_open and strpos(recalled::text, $2) > 0
       and conversation_id in (select id from conversations where persona_key = $1)`,
    [personaKey, memoryId],
  );
  return rows.map(({ conversationId }) => conversationId);
}
