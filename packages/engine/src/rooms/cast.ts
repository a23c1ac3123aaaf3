// Giving personas seats in a room, and taking them away.
import { type DueStep, invalidRequest } from '@kith/contracts';
import * as store from '@kith/store';
import { thenRest } from '../bulk.ts';
import { eraseConversations } from '../conversation/erase.ts';
import { seatsOf } from '../conversation/seats.ts';
import type { Engine } from '../engine.ts';
import type { Requester } from '../knowledge/attach.ts';
import { applyToTurn } from '../transition/apply.ts';
import { endPlansOf } from './leave.ts';
import { type LockedRoom, withRoomByKey } from './lock.ts';

/** Gives the keys of a room's personas, and refuses one that does not exist or is not the caller's. */
export async function checkCast(tx: store.Sql, ids: string[], { boundTo }: Requester): Promise<string[]> {
  const known = await store.sharePersonas(
    tx,
    ids.filter((id) => boundTo?.includes(id) ?? true),
  );
  const keys = ids.map((id) => known.find((persona) => persona.id === id)?.key);
  const faults = ids.flatMap((id, at) =>
    keys[at] ? [] : { path: `personaIds.${at}`, message: `There is no persona with the id ${JSON.stringify(id)}` },
  );
  if (faults.length > 0) throw invalidRequest(faults);
  return keys as string[];
}

/** Ends the turns of these personas, and deletes their seats. Their lines stay. */
async function unseat(locked: LockedRoom, personaKeys: string[]): Promise<void> {
  const { tx, room, seats } = locked;
  for (const leaving of await seatsOf(locked, personaKeys)) {
    const { id } = leaving.seat;
    await endPlansOf(leaving);
    await applyToTurn(leaving, { type: 'dismiss' });
    seats.delete(id);
    room.line = room.line.filter((other) => other !== id);
    await store.deleteConversations(tx, [id]);
  }
}

/** Makes these the room's personas, in this order. The room's `cast` is not read again. */
export async function setCast(locked: LockedRoom, personaKeys: string[]): Promise<void> {
  const { tx, room, now } = locked;
  const before = room.personaKeys;
  await unseat(
    locked,
    before.filter((key) => !personaKeys.includes(key)),
  );
  await store.insertSeats(
    tx,
    room.key,
    personaKeys.filter((key) => !before.includes(key)),
    now,
  );
  // No earlier disclosure named a persona that joins.
  if (personaKeys.some((key) => !before.includes(key))) await store.forgetDisclosures(tx, room.key);
  if (personaKeys[0] !== before[0]) locked.due.push(...(await store.retimeTriggersOfRoom(tx, room.key, now)));
  room.personaKeys = personaKeys;
}

/** Deletes the locked room. Nothing that the work has changed is written. */
export async function eraseRoom({ tx, room, seats }: LockedRoom): Promise<void> {
  seats.clear();
  await eraseConversations(tx, [room.key]);
}

/** Takes a persona out of all its rooms, one transaction each. A room that it was alone in is deleted. */
export async function leaveRooms(engine: Engine, personaKey: string): Promise<DueStep[]> {
  const due: DueStep[] = [];
  for (;;) {
    const [key] = await store.roomKeysOfPersona(engine.db, personaKey, 1);
    if (key === undefined) return due;
    const left = await thenRest(() =>
      withRoomByKey(engine, key, (locked) => {
        const others = locked.room.personaKeys.filter((other) => other !== personaKey);
        return others.length > 0 ? setCast(locked, others) : eraseRoom(locked);
      }),
    );
    due.push(...(left?.due ?? []));
  }
}
