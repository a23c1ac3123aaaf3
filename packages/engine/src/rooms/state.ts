import { found, type RoomChange } from '@kith/contracts';
import * as store from '@kith/store';
import { planRoomChange, type RoomStateChange, schemasOf } from '../conversation/room-state.ts';
import type { Engine } from '../engine.ts';
import type { Requester } from '../knowledge/attach.ts';
import { checkCast } from './cast.ts';
import { requireRoomKey } from './lock.ts';

/**
 * Checks a request's `state` against the cast that the room will have, before any lock, since compiling a schema can be
 * slow. `id` is null for a room that is being made.
 */
export async function checkRoomState(
  engine: Engine,
  id: string | null,
  { personaIds, state }: RoomChange,
  requester: Requester,
): Promise<RoomStateChange | undefined> {
  if (state === undefined) return undefined;
  const { db } = engine;
  const known =
    id === null
      ? null
      : found((await store.listRooms(db, { key: await requireRoomKey(engine, id) }, 1))[0], 'room', id);
  const keys = personaIds ? await checkCast(db, personaIds, requester) : (known?.room.personaKeys ?? []);
  return planRoomChange(await schemasOf(db, keys), known?.conversation.state ?? null, state);
}
