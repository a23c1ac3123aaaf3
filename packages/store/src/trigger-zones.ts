// The time zones that triggers follow, and what a change of one does to them.
import type { DueStep, Instant } from '@kith/contracts';
import type { Sql } from './database/database.ts';
import { STEP_COLUMNS } from './steps.ts';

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

/** Has these cron triggers find their next occurrence anew. Gives the first few steps; the sweep feeds in the rest. */
function retime(sql: Sql, condition: string, now: Instant, value: unknown): Promise<DueStep[]> {
  // The second statement sees the steps of any firing that the first has waited for.
  const chosen = `cron is not null and due_from is not null and ${condition}`;
  return Promise.all([
    sql.query(`update triggers set due_from = least(due_from, $1) where ${chosen}`, [now, value]),
    sql.query<DueStep>(
      `with woken as (
         update steps set revision = nextval('revisions'), due_at = least(due_at, $1), lane = 'background'
         where subject in (select owner || '.' || id from triggers where ${chosen}) returning ${STEP_COLUMNS})
       select * from woken limit 100`,
      [now, value],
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

/** Follows a move of the locked persona, in its direct chats and in the rooms that it hosts. */
export function retimeTriggersOfPersona(tx: Sql, personaKey: string, now: Instant): Promise<DueStep[]> {
  const condition = `(persona_key = $2 or conversation_id = any(array(select key from rooms where persona_keys[1] = $2)))
    and (timezone = 'persona' or timezone = 'user' and not exists (
      select from conversations c join users u on u.id = c.user_id where c.id = conversation_id and u.timezone is not null))`;
  return retime(tx, condition, now, personaKey);
}

/** Follows a change of the locked room's host, whose zone is the room's. */
export function retimeTriggersOfRoom(tx: Sql, roomKey: string, now: Instant): Promise<DueStep[]> {
  return retime(tx, "conversation_id = $2 and timezone in ('user', 'persona')", now, roomKey);
}
