// The guard's rules for rooms.
import { found, type Visibility } from '@kith/contracts';
import { findCall, findVisibleRoom, isInRoom, type Sql, transcriptOf } from '@kith/store';

/** A room's key and its seats' ids are stored as conversations' are, but no caller may use one as such. */
export function refuseRoomsAsConversations(ids: unknown[]): void {
  for (const id of ids) if (typeof id === 'string' && isInRoom(id)) found(null, 'conversation', id);
}

export async function checkRoom(sql: Sql, visibility: Visibility, id: string): Promise<void> {
  found(await findVisibleRoom(sql, visibility, { id }), 'room', id);
}

/** Tells whether a caller sees something that a room or a seat owns. A token sees only the calls made for its user. */
export async function isVisibleInRoom(
  sql: Sql,
  visibility: Visibility,
  ownerId: string,
  callId: string | undefined,
): Promise<boolean> {
  if (!(await findVisibleRoom(sql, visibility, { key: transcriptOf(ownerId) }))) return false;
  const { userId } = visibility;
  return userId === undefined || callId === undefined || (await findCall(sql, callId))?.userId === userId;
}
