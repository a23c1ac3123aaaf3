import type { Instant, Reach, TurnState } from '@kith/contracts';
import type { Recalled, Turn } from '@kith/core';
import { Conditions } from './database/conditions.ts';
import type { Sql } from './database/database.ts';

export interface TraceEntry {
  name: string;
  at: Instant;
  data: Record<string, unknown>;
}

export type { Recalled };

export async function saveTurn(sql: Sql, conversationId: string, t: Turn, trace: TraceEntry[]): Promise<void> {
  await sql.query(
    `with saved as (
       insert into turns (id, conversation_id, state, trigger, is_open, outcome, code, detail, progress, created_at, ended_at)
       values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
       on conflict (id) do update
         set (state, is_open, outcome, code, detail, progress, ended_at) = ($3, $5, $6, $7, $8, $9, $11),
           recalled = case when $5 then turns.recalled end)
     insert into traces (turn_id, entries) select $1, $12 where $12::jsonb <> '[]'`,
    [
      t.id,
      conversationId,
      t.state,
      t.trigger,
      t.isOpen,
      t.outcome,
      t.code,
      t.detail,
      JSON.stringify(t.progress),
      t.createdAt,
      t.endedAt,
      JSON.stringify(trace),
    ],
  );
}

export async function nameTurn(sql: Sql, id: string, clientId: string): Promise<void> {
  await sql.query('update turns set client_id = $2 where id = $1', [id, clientId]);
}

export async function findTurnId(sql: Sql, conversationId: string, clientId: string): Promise<string | undefined> {
  return (
    await sql.query<{ id: string }>('select id from turns where conversation_id = $1 and client_id = $2', [
      conversationId,
      clientId,
    ])
  )[0]?.id;
}

export async function saveRecalled(sql: Sql, turnId: string, recalled: Recalled[]): Promise<void> {
  await sql.query('update turns set recalled = $2 where id = $1', [turnId, JSON.stringify(recalled)]);
}

/** What the conversation's open turn recalled. */
export async function loadRecalled(sql: Sql, conversationId: string): Promise<Recalled[]> {
  const text = 'select recalled from turns where conversation_id = $1 and is_open';
  const [row] = await sql.query<{ recalled: Recalled[] | null }>(text, [conversationId]);
  return row?.recalled ?? [];
}

export interface ListedTurn extends Turn {
  conversationId: string;
  personaId: string;
  userId: string;
}

const LISTED = `select t.*, p.id as persona_id, c.user_id
  from turns t join conversations c on c.id = t.conversation_id join personas p on p.key = c.persona_key`;

export async function findTurn(sql: Sql, id: string): Promise<ListedTurn | undefined> {
  return (await sql.query<ListedTurn>(`${LISTED} where t.id = $1`, [id]))[0];
}

export function listTurns(
  sql: Sql,
  filter: Reach & { state?: TurnState | undefined },
  beforeId: string,
  limit: number,
): Promise<ListedTurn[]> {
  const where = new Conditions([beforeId, limit])
    .add('t.state = ?', filter.state)
    .add('t.conversation_id = ?', filter.conversationId)
    .add('p.id = any(?)', filter.personaIds);
  return sql.query(`${LISTED} where t.id < $1 and ${where} order by t.id desc limit $2`, where.values);
}

export async function loadTrace(sql: Sql, turnId: string): Promise<TraceEntry[]> {
  const rows = await sql.query<{ entries: TraceEntry[] }>(
    'select entries from traces where turn_id = $1 order by ordinal',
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

/** Has each of a persona's turns that has recalled, and not yet spoken, start again. The caller holds the persona. */
export async function markDraftsStale(sql: Sql, personaKey: string): Promise<void> {
  await sql.query(
    `update turns set progress = progress || '{"stale": true, "bubbles": []}' where is_open and state <> 'waiting' and progress->>'sent' = '0'
       and conversation_id in (select id from conversations where persona_key = $1)`,
    [personaKey],
  );
}
