// The time zones that triggers follow, and what a change of one does to them.
import type { DueStep, Instant } from '@kith/contracts';
import type { Sql } from './database/database.ts';
import { transcriptIn } from './seats.ts';
import { putStep, STEP_COLUMNS } from './steps.ts';

/** Lists the zones of all users. The recursion reads one index entry for each zone, however many users it has. */
export async function zonesOfUsers(sql: Sql): Promise<string[]> {
  const rows = await sql.query<{ zone: string }>(
    `with recursive zones as (
       select min(timezone) as zone from users
       union all select (select min(timezone) from users where timezone > zone) from zones where zone is not null)
     select zone from zones where zone is not null`,
  );
  return rows.map(({ zone }) => zone);
}

/** Has these cron triggers find their next occurrence anew, from the time of a move. */
function retime(sql: Sql, condition: string, movedAt: Instant, value: unknown): Promise<DueStep[]> {
  const chosen = `cron is not null and due_from is not null and ${condition}`;
  const values = [movedAt, value];
  // The second statement sees the steps of any firing that the first has waited for.
  return Promise.all([
    sql.query(`update triggers set due_from = least(due_from, greatest($1, timed_at + 1)) where ${chosen}`, values),
    sql.query<DueStep>(
      `update steps set revision = nextval('revisions'), due_at = least(due_at, $1), lane = 'background'
       where subject = any(array(select owner || '.' || id from triggers where ${chosen})) returning ${STEP_COLUMNS}`,
      values,
    ),
  ]).then(([, due]) => due);
}

/** Follows a user's move. A trigger on a whole persona already wakes for every zone that another user has. */
export async function retimeTriggersOfUser(
  tx: Sql,
  { id, timezone }: { id: string; timezone: string | null },
  now: Instant,
): Promise<DueStep[]> {
  const chats = await tx.query<{ id: string }>(
    'select id from conversations where user_id = $1 order by id for no key update',
    [id],
  );
  const ids = chats.map((chat) => chat.id);
  const own = await retime(tx, "timezone = 'user' and conversation_id = any($2)", now, ids);
  if (timezone === null) return own;
  const others = await tx.query('select from users where timezone = $1 and id <> $2 limit 1', [timezone, id]);
  return others.length > 0
    ? own
    : [...own, ...(await retime(tx, 'conversation_id is null and timezone = $2', now, 'user'))];
}

const PAGE = 200;

/**
 * Follows a move of the locked persona, in its direct chats and in the rooms that it hosts. It takes one page of triggers,
 * and leaves a `retime` step for those after it.
 */
export async function retimeTriggersOfPersona(
  tx: Sql,
  { key, movedAt, after = '' }: { key: string; movedAt: Instant; after?: string },
  now: Instant,
): Promise<DueStep[]> {
  const page = await tx.query<{ id: string }>(
    `(select id from triggers where persona_key = $1 and id > $2 order by id limit ${PAGE})
     union all select id from triggers where id > $2 and conversation_id = any(array(
       select r.key from conversations seat join rooms r on r.key = ${transcriptIn('seat.id')}
       where seat.persona_key = $1 and seat.user_id is null and r.persona_keys[1] = $1))
     order by id limit ${PAGE}`,
    [key, after],
  );
  const ids = page.map(({ id }) => id);
  const condition = `id = any($2) and (timezone = 'persona' or timezone = 'user' and (
    select u.timezone from conversations c join users u on u.id = c.user_id where c.id = conversation_id) is null)`;
  const due = await retime(tx, condition, movedAt, ids);
  if (ids.length < PAGE) return due;
  const subject = [key, movedAt, ids.at(-1)].join('.');
  return [...due, ...(await putStep(tx, { kind: 'retime', subject, dueAt: now, lane: 'background' }))];
}

/** Follows a change of the locked room's host, whose zone is the room's. */
export function retimeTriggersOfRoom(tx: Sql, roomKey: string, now: Instant): Promise<DueStep[]> {
  return retime(tx, "conversation_id = $2 and timezone in ('user', 'persona')", now, roomKey);
}
