// Erases a user from a room in short transactions, while the room goes on. Each stage can be run again, and the user's row
// in the room goes last, so repeating the request finishes an erasure that a crash cut short.
import type { DueStep } from '@kith/contracts';
import * as store from '@kith/store';
import { thenRest } from '../../bulk.ts';
import type { Engine } from '../../engine.ts';
import { type LockedRoom, withRoomByKey } from '../lock.ts';
import { type EventCursor, eraseEvents } from './events.ts';
import { eraseBatch } from './lines.ts';

const TRACES_AT_ONCE = 100;

/** Erases a user from one room, and gives the steps that are due. It ends early if the room is deleted meanwhile. */
export async function eraseFromRoom(engine: Engine, user: store.UserInRoom): Promise<DueStep[]> {
  const due: DueStep[] = [];
  async function inRoom<T>(work: (locked: LockedRoom) => Promise<T>): Promise<T | undefined> {
    const result = await thenRest(() => withRoomByKey(engine, user.roomKey, work));
    due.push(...(result?.due ?? []));
    return result?.value;
  }

  let emptied: LockedRoom | null | undefined = null;
  while (emptied === null) emptied = await inRoom(async (locked) => ((await eraseBatch(locked, user)) ? locked : null));
  if (!emptied) return due;
  const { conversation, room } = emptied;

  await store.sequenceEvents(engine.db);
  for (let cursor: EventCursor | undefined = { position: 0 }; cursor; ) {
    const from: EventCursor = cursor;
    cursor = await inRoom((locked) => eraseEvents(locked, user.userId, conversation.seq, from));
  }

  // Any prompt may have held the user's name, words or facts.
  for (const personaKey of room.personaKeys) {
    const seatId = store.seatIdOf(room.key, personaKey);
    for (let after: string | undefined = ''; after !== undefined; ) {
      const from: string = after;
      after = await inRoom(({ tx }) => store.deleteTracesAfter(tx, seatId, from, TRACES_AT_ONCE));
    }
  }
  await inRoom(({ tx }) => store.deleteBlankParticipant(tx, user));
  return due;
}
