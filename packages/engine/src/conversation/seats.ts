// Under a room's lock, each persona that the work touches has a `LockedConversation` of its own. They share the room, its
// row, the user in view, the events and the steps.
import * as store from '@kith/store';
import type { LockedConversation } from './lock.ts';
import { copyOfSeat } from './save.ts';
import { ensureVariant } from './state/variant.ts';

/** Brings these personas of the locked room into view, in one query. */
export async function seatsOf(locked: LockedConversation, personaKeys: string[]): Promise<LockedConversation[]> {
  const { tx, conversation, participants, user, seats, now } = locked;
  const ids = personaKeys.map((key) => store.seatIdOf(conversation.id, key));
  const missing = ids.filter((id) => !seats.has(id));
  for (const { personaParticipant, ...state } of missing.length > 0
    ? await store.loadSeats(tx, missing, user.tier, now)
    : []) {
    const loaded = { ...state, participants: { user: participants.user, persona: personaParticipant } };
    const seat: LockedConversation = {
      ...locked,
      ...loaded,
      stored: copyOfSeat(loaded),
      changedTurns: new Map(),
      nextStep: undefined,
      unsettled: undefined,
      promptEnd: undefined,
    };
    seats.set(state.seat.id, seat);
    ensureVariant(seat);
  }
  return ids.flatMap((id) => seats.get(id) ?? []);
}

/** Gives every persona of a room, or a direct chat's one. Use it for a change that any open turn must learn of. */
export async function everySeat(locked: LockedConversation): Promise<LockedConversation[]> {
  return locked.room ? seatsOf(locked, locked.room.personaKeys) : [locked];
}

export function keysOf({ cast }: store.Room, personaIds: string[]): string[] {
  return personaIds.flatMap((id) => cast.find((member) => member.id === id)?.key ?? []);
}
