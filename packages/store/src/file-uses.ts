// A file is used by the messages that have it, and by a persona that keeps it. A trigger deletes it with its last use.
import type { Visibility } from '@kith/contracts';
import { Conditions } from './database/conditions.ts';
import type { Sql } from './database/database.ts';
import { visibleRooms } from './room-access.ts';

type FileUser = { messageId: string; personaKey?: undefined } | { personaKey: string; messageId?: undefined };

/** Gives ready files a use, which ends their expiry. It gives the ids of those files, and skips any other. */
export async function addFileUses(sql: Sql, ids: string[], { messageId, personaKey }: FileUser): Promise<string[]> {
  const rows = await sql.query<{ id: string }>(
    `with ready as (select id from files where id = any($1) and state = 'ready' order by id for share),
       used as (insert into file_uses select id, $2::text, $3::text from ready on conflict do nothing),
       kept as (delete from steps where kind = 'discard' and subject in (select id from ready))
     select id from ready`,
    [ids, messageId ?? null, personaKey ?? null],
  );
  return rows.map(({ id }) => id);
}

export async function deleteUsesByMessages(sql: Sql, messageIds: string[]): Promise<void> {
  await sql.query('delete from file_uses where message_id = any($1)', [messageIds]);
}

export async function deleteUsesByPersona(sql: Sql, personaKey: string, ids: string[]): Promise<void> {
  await sql.query('delete from file_uses where persona_key = $1 and file_id = any($2)', [personaKey, ids]);
}

/** Gives those of these files that nothing uses. */
export async function unusedFiles(sql: Sql, ids: string[]): Promise<string[]> {
  const text = 'select id from unnest($1::text[]) id where not exists (select from file_uses where file_id = id)';
  return (await sql.query<{ id: string }>(text, [ids])).map(({ id }) => id);
}

/** Tells whether a message that has this file is within a visibility. So may be a persona that keeps it, except to a token. */
export async function isFileInView(sql: Sql, id: string, visibility: Visibility): Promise<boolean> {
  const { personaIds, userId, conversationId, roomId } = visibility;
  const values: unknown[] = [id];
  const chat = new Conditions(values)
    .add('c.persona_key in (select key from personas where id = any(?))', personaIds)
    .add('c.user_id = ?', userId)
    .add('c.id = ?', conversationId);
  const inChat = `${roomId === undefined} and c.user_id is not null and ${chat}`;
  const keeper = userId === undefined && new Conditions(values).add('p.id = any(?)', personaIds);
  const rows = await sql.query(
    `(select from file_uses u join messages m on m.id = u.message_id join conversations c on c.id = m.conversation_id
      where u.file_id = $1 and (${inChat} or c.id in (${visibleRooms(visibility, values)})) limit 1)
     union all (select from file_uses u join personas p on p.key = u.persona_key where u.file_id = $1 and ${keeper} limit 1)`,
    values,
  );
  return rows.length > 0;
}
