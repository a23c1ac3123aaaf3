// These queries read turns as the API shows them: with their owners, their wait, and whether they can be retried.
import type { Instant, TurnState, Visibility, WaitReason } from '@kith/contracts';
import type { Turn } from '@kith/core';
import { Conditions } from './database/conditions.ts';
import type { Sql } from './database/database.ts';
import { SERVED_USER } from './room-turns.ts';
import { onlyInVisibleRooms, ROOM_OF_SEAT, SEATS_OF_ROOM } from './seat-rooms.ts';
import { fromStoredTurn } from './turn-progress.ts';
import { openTurnsAt, reasonAt, type Wait, waitAt } from './waits.ts';

export interface ShownTurn extends Turn {
  /** In a room this is the seat's id. */
  conversationId: string;
  roomId: string | null;
  personaId: string;
  userId: string;
  retryable: boolean;
  /** Null once the turn has ended. */
  wait: Wait | null;
}

const EVERY_TURN = 'turns t join conversations c on c.id = t.conversation_id';

/** A conversation names its one retryable turn, and the `retryable_turns` index has exactly this expression. */
const RETRYABLE_ID = 'c.failed_turn_id collate "C"';

/** Starts from the conversations, so that no turn which was answered later is read. `limit 1` forces a look-up by key. */
const RETRYABLE_TURNS = `(select * from conversations where failed_turn_id is not null) c
  cross join lateral (select * from turns where id = ${RETRYABLE_ID} limit 1) t`;

/** Reads the turns that `rest` picks from `source`. The first of the values is the time. */
async function readTurns(sql: Sql, source: string, rest: string, values: unknown[]): Promise<ShownTurn[]> {
  const rows = await sql.query<ShownTurn>(
    `select t.*, p.id as persona_id, ro.id as room_id,
       coalesce(c.user_id, ${SERVED_USER}, '') as user_id,
       c.failed_turn_id is not distinct from t.id as retryable, to_json(w) as wait
     from ${source} join personas p on p.key = c.persona_key ${ROOM_OF_SEAT}
       left join ${waitAt('$1::bigint')} w on true ${rest}`,
    values,
  );
  return rows.map((row) => fromStoredTurn(row));
}

export async function showTurn(sql: Sql, id: string, now: Instant): Promise<ShownTurn | undefined> {
  return (await readTurns(sql, EVERY_TURN, 'where t.id = $2', [now, id]))[0];
}

/** Finds a conversation's open turn, or else its failed one that can be retried. */
export async function currentTurnOf(sql: Sql, conversationId: string, now: Instant): Promise<ShownTurn | undefined> {
  const where = `where t.id = coalesce((select id from turns where conversation_id = $2 and is_open),
    (select failed_turn_id from conversations where id = $2))`;
  return (await readTurns(sql, EVERY_TURN, where, [now, conversationId]))[0];
}

/**
 * Lists the turn that `currentTurnOf` finds for each of a room's personas, in the room's order. A requested turn that is about
 * to open counts as open, so that a room does not look quiet just after a persona was asked to speak.
 */
export function currentTurnsIn(sql: Sql, roomId: string, now: Instant): Promise<ShownTurn[]> {
  const source = `(select * from conversations where id ${SEATS_OF_ROOM.replace('?', () => '$2')}) c cross join lateral (select * from turns
    where id = coalesce((select id from turns where conversation_id = c.id and is_open), (select min(id) from turns
      where conversation_id = c.id and ended_at is null and trigger = 'operator' and exists (
        select from steps where kind = 'open' and subject = split_part(c.id, '-', 1) || '.requests' and due_at is not null)), c.failed_turn_id) limit 1) t`;
  return readTurns(sql, source, 'order by array_position(ro.persona_keys, p.key)', [now, roomId]);
}

export interface TurnFilter extends Visibility {
  roomId?: string | undefined;
  state?: TurnState | undefined;
  retryable?: boolean | undefined;
  waiting?: WaitReason | undefined;
}

const OF_PERSONAS = 'c.persona_key in (select key from personas where id = any(?))';

/** Gives a test that follows from the state. It is there to match the condition of a partial index. */
function impliedBy(state: TurnState | undefined): string {
  if (state === 'failed') return 't.code is not null';
  return state === 'completed' ? 'true' : 't.ended_at is null';
}

/** Gives what a page is chosen from, and the SQL for a turn's id and reason there. It joins conversations only if a filter needs them. */
function sourceOf(filter: TurnFilter): { source: string; id: string; reason: string } {
  const { retryable, conversationId, roomId, personaIds, userId, waiting } = filter;
  const usual = { id: 't.id', reason: reasonAt('$1::bigint') };
  if (retryable) return { ...usual, source: `${RETRYABLE_TURNS} ${ROOM_OF_SEAT}`, id: RETRYABLE_ID };
  if ((retryable ?? conversationId ?? roomId ?? personaIds ?? userId) !== undefined)
    return { ...usual, source: `${EVERY_TURN} ${ROOM_OF_SEAT}` };
  if (waiting) return { ...usual, source: openTurnsAt('$1::bigint'), reason: 't.reason' };
  return { ...usual, source: 'turns t' };
}

export function listTurns(
  sql: Sql,
  filter: TurnFilter,
  now: Instant,
  beforeId: string,
  limit: number,
): Promise<ShownTurn[]> {
  const { source, id, reason } = sourceOf(filter);
  const where = new Conditions([now, beforeId, limit])
    .add(`t.state = ? and ${impliedBy(filter.state)}`, filter.state)
    .add('(c.failed_turn_id is not distinct from t.id) = ?', filter.retryable)
    .add(`t.is_open and t.ended_at is null and ${reason} = ?`, filter.waiting)
    .add('c.id = ?', filter.conversationId)
    .add(`c.id ${SEATS_OF_ROOM}`, filter.roomId)
    .add(OF_PERSONAS, filter.personaIds);
  onlyInVisibleRooms(where, filter);
  // The page is chosen before anything is joined that only shows it.
  const page = `select t.id from ${source} where ${id} < $2 and ${where} order by ${id} desc limit $3`;
  return readTurns(sql, EVERY_TURN, `where t.id = any(array(${page})) order by t.id desc`, where.values);
}

export interface RetryableTurns {
  turns: { id: string; conversationId: string }[];
  total: number;
}

/** Lists the first retryable turns by the time of their failure, so that one which fails again goes to the back. */
export async function oldestRetryable(sql: Sql, { personaIds }: Visibility, limit: number): Promise<RetryableTurns> {
  const where = new Conditions([limit]).add(OF_PERSONAS, personaIds);
  onlyInVisibleRooms(where, { personaIds });
  const turns = await sql.query<RetryableTurns['turns'][number] & { total: number }>(
    `select t.id, t.conversation_id, count(*) over () as total from ${RETRYABLE_TURNS} ${ROOM_OF_SEAT}
     where ${where} order by t.ended_at, t.id limit $1`,
    where.values,
  );
  return { turns, total: turns[0]?.total ?? 0 };
}
