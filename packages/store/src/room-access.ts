// Which rooms a caller may see. A key that is bound to personas reaches a room whose personas are all its own, and a
// token one that its user is admitted to. Both follow the room as it is now.
import type { Visibility } from '@kith/contracts';
import { Conditions } from './database/conditions.ts';
import type { Sql } from './database/database.ts';
import { beginsWith } from './room-prefix.ts';

/** A visibility that a reader may narrow further, to the rooms whose id begins with a text. */
export interface RoomScope extends Visibility {
  roomIdPrefix?: string | undefined;
}

/**
 * Gives a query for the keys of the rooms within a visibility, and appends its parameters to `values`. A list uses it as
 * in `${transcriptIn('c.id')} in (${visibleRooms(filter, where.values)})`.
 */
export function visibleRooms(
  { personaIds, userId, conversationId, roomId, roomIdPrefix }: RoomScope,
  values: unknown[],
): string {
  if (conversationId !== undefined) return 'select key from rooms where false';
  const where = new Conditions(values)
    .add('seen.id = ?', roomId)
    .add(...beginsWith('seen.id', roomIdPrefix))
    .add('seen.persona_keys <@ array(select key from personas where id = any(?))', personaIds)
    .add('seen.key in (select conversation_id from user_participants where user_id = ? and admitted)', userId);
  return `select seen.key from rooms seen where ${where}`;
}

const CAST_IDS = 'array(select id from personas where key = any(ro.persona_keys))';

/** What decides who may see a room. */
export interface RoomReaders {
  key: string;
  id: string;
  personaIds: string[];
  /** Those of the users asked about who are admitted. */
  userIds: string[];
}

export function readersOfRooms(sql: Sql, keys: string[], userIds: string[]): Promise<RoomReaders[]> {
  return sql.query(
    `select key, id, ${CAST_IDS} as persona_ids,
       array(select user_id from user_participants where conversation_id = ro.key and user_id = any($2) and admitted) as user_ids
     from rooms ro where key = any($1)`,
    [keys, userIds],
  );
}

/** Makes the test of `visibleRooms` in memory. */
export function isRoomVisible(scope: RoomScope, room: RoomReaders): boolean {
  const { personaIds, userId, conversationId, roomId, roomIdPrefix = '' } = scope;
  if (!room.id.startsWith(roomIdPrefix)) return false;
  if (conversationId !== undefined || (roomId ?? room.id) !== room.id) return false;
  if (userId !== undefined && !room.userIds.includes(userId)) return false;
  return !personaIds || room.personaIds.every((id) => personaIds.includes(id));
}

/** Finds a room by its id or its key, if it is within a visibility. */
export async function findVisibleRoom(
  sql: Sql,
  visibility: Visibility,
  { id, key }: { id?: string; key?: string },
): Promise<Pick<RoomReaders, 'key' | 'personaIds'> | undefined> {
  const where = new Conditions().add('ro.id = ?', id).add('ro.key = ?', key);
  const [room] = await sql.query<Pick<RoomReaders, 'key' | 'personaIds'>>(
    `select key, ${CAST_IDS} as persona_ids from rooms ro where ${where} and ro.key in (${visibleRooms(visibility, where.values)})`,
    where.values,
  );
  return room;
}
