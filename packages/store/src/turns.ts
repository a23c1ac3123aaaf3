import type { DueStep, Instant } from '@kith/contracts';
import type { Recalled, Turn } from '@kith/core';
import type { ConversationRow } from './conversations.ts';
import { listColumns } from './database/columns.ts';
import type { Sql } from './database/database.ts';
import { mergeableWrite } from './database/mergeable.ts';
import { isSeat } from './seats.ts';
import { IS_TURN_STEP, STEP_COLUMNS } from './steps.ts';
import { fromStoredTurn, toStoredTurn } from './turn-progress.ts';
import { waitBasisOf } from './waits.ts';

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

const SAVE = mergeableWrite(
  { key: 1 },
  `insert into turns (conversation_id, recalled, wait_basis, ${TURN.names})
  select $1, $2::json, $3::jsonb, ${TURN.parameters(4)} from given
  on conflict (id) do update
    set (state, is_open, outcome, code, detail, progress, ended_at) =
        (excluded.state, excluded.is_open, excluded.outcome, excluded.code, excluded.detail, excluded.progress, excluded.ended_at),
      wait_basis = excluded.wait_basis,
      recalled = case when excluded.is_open then coalesce(excluded.recalled, turns.recalled) end`,
);

/** Inserts or updates a turn. What it recalled is kept only while the turn is open. */
export async function saveTurn(
  sql: Sql,
  seat: Pick<ConversationRow, 'id' | 'personaKey'>,
  turn: Turn,
  recalled?: Recalled[],
): Promise<void> {
  await sql.query(SAVE, [
    seat.id,
    recalled && turn.isOpen ? JSON.stringify(recalled) : null,
    waitBasisOf(turn, seat.personaKey),
    ...TURN.valuesOf(toStoredTurn(turn)),
  ]);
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

export async function findTurn(sql: Sql, id: string): Promise<(Turn & { conversationId: string }) | undefined> {
  const [row] = await sql.query<Turn & { conversationId: string }>('select * from turns where id = $1', [id]);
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

export async function inboundIdsOf(sql: Sql, conversationId: string, turnId: string): Promise<string[]> {
  const isOfTurn = isSeat(conversationId)
    ? 'id = any(array(select message_id from cues where turn_id = $2 and seat_id = $1))'
    : "conversation_id = $1 and turn_id = $2 and author = 'user'";
  const rows = await sql.query<{ id: string }>(
    `select id from messages where ${isOfTurn} and deleted_at is null order by seq`,
    [conversationId, turnId],
  );
  return rows.map((row) => row.id);
}

/**
 * Restarts each of a persona's turns that has recalled and not yet sent a bubble. A model call under way then changes
 * nothing, since its step has moved. The caller must have locked the persona.
 */
export function dropDrafts(sql: Sql, personaKey: string, now: Instant): Promise<DueStep[]> {
  return sql.query(
    `with dropped as (
       update turns set progress = progress::jsonb || '{"stale": true, "bubbles": [], "spare": []}', recalled = null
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
