import { found, type Result } from '@kith/contracts';
import * as store from '@kith/store';
import { type LockedConversation, withConversationIfExists, withRoomOf } from '../conversation/lock.ts';
import type { Engine } from '../engine.ts';

/** A room under its lock, with its host in view. */
export interface LockedRoom extends LockedConversation {
  room: store.Room;
}

type Work<T> = (locked: LockedRoom) => Promise<T>;

export async function requireRoomKey({ db }: Engine, id: string): Promise<string> {
  return found(await store.roomKeyOf(db.hot, id), 'room', id);
}

export function withRoomByKey<T>(engine: Engine, key: string, work: Work<T>): Promise<Result<T> | undefined> {
  return withConversationIfExists(engine, key, (locked) => work(locked as LockedRoom));
}

/** Runs `work` under a room's lock. Throws `room_not_found` if there is no such room. */
export async function withRoom<T>(engine: Engine, id: string, work: Work<T>): Promise<Result<T>> {
  return found(await withRoomByKey(engine, await requireRoomKey(engine, id), work), 'room', id);
}

/** Runs `work` under a room's lock with a user in view. One who is not admitted is admitted first, or finds no room. */
export async function withRoomAs<T>(
  engine: Engine,
  id: string,
  { userId, mayAdmit }: { userId: string; mayAdmit: boolean },
  work: Work<T>,
): Promise<Result<T>> {
  const visit = { roomKey: await requireRoomKey(engine, id), userId };
  return found(await withRoomOf(engine, visit, { mayAdmit }, (locked) => work(locked as LockedRoom)), 'room', id);
}
