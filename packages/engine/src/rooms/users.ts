import { found, iso, type Page, type Parsed, type RoomUser } from '@kith/contracts';
import * as store from '@kith/store';
import { stopRepeating } from '../actions/reminders.ts';
import type { Engine } from '../engine.ts';
import { readCursor, TEXT_CURSOR, toPage } from '../paging.ts';
import { requireRoomKey, withRoom, withRoomAs } from './lock.ts';

export async function listRoomUsers(
  engine: Engine,
  id: string,
  { cursor, limit }: Parsed<'listRoomUsers', 'query'>,
): Promise<Page<RoomUser>> {
  const after = readCursor(cursor, TEXT_CURSOR) ?? '';
  const rows = await store.listRoomUsers(engine.db, await requireRoomKey(engine, id), after, limit + 1);
  return toPage(
    rows,
    limit,
    ({ userId }) => userId,
    ({ userId, name, lastInboundAt }) => ({ userId, name, lastMessageAt: iso(lastInboundAt) }),
  );
}

export async function admitRoomUser(engine: Engine, id: string, userId: string): Promise<void> {
  await withRoomAs(engine, id, { userId, mayAdmit: true }, async () => {});
}

export async function dismissRoomUser(engine: Engine, id: string, userId: string): Promise<void> {
  const { value } = await withRoom(engine, id, async (locked) => {
    const { tx, room } = locked;
    // The user could no longer ask for these to stop.
    for (const callId of await store.repeatingCallsOf(tx, room.key, userId))
      await stopRepeating(locked, callId, 'kith');
    return store.dismissUser(tx, room.key, userId);
  });
  found(value || null, 'user', userId);
}
