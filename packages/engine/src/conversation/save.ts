// Writes what the work under a conversation's lock has changed in memory.
import type { DueStep } from '@kith/contracts';
import * as store from '@kith/store';
import { publishEvents } from '../webhooks/start.ts';
import { passFloor } from './floor.ts';
import type { LockedConversation } from './lock.ts';
import { hasComeToRest, wakeRequests } from './requests.ts';
import { concernsRuns } from './runs.ts';

/** Saves closed turns first, since the `one_open_turn` index refuses a second open one. */
export function saveTurns({ tx, seat, changedTurns, promptEnd }: LockedConversation): void {
  const changed = [...changedTurns.values()].sort((a, b) => Number(a.turn.isOpen) - Number(b.turn.isOpen));
  changedTurns.clear();
  for (const { turn, trace, recalled } of changed) {
    tx.defer(store.saveTurn(tx, seat, turn, recalled));
    if (trace.length > 0) tx.defer(store.appendTrace(tx, { seatId: seat.id, turnId: turn.id, promptEnd }, trace));
  }
}

export type SeatRows = Pick<store.Snapshot, 'seat'> & Pick<store.Participants, 'persona'>;

export const copyOfSeat = ({ seat, participants }: Pick<store.Snapshot, 'seat' | 'participants'>): SeatRows => ({
  seat: { ...seat },
  persona: { ...participants.persona },
});

type SharedRows = Pick<store.Snapshot, 'conversation' | 'room'> & Pick<store.Participants, 'user'>;

export const copyOfShared = ({ conversation, room, participants }: store.Snapshot): SharedRows => ({
  conversation: { ...conversation },
  room: room && { ...room },
  user: { ...participants.user },
});

const differs = <Row extends object>(row: Row, before: Row): boolean =>
  (Object.keys(row) as (keyof Row)[]).some((field) => row[field] !== before[field]);

function saveSeat(locked: LockedConversation): Promise<DueStep[]> | undefined {
  const { tx, seat, room, participants, nextStep, stored } = locked;
  saveTurns(locked);
  const origin = locked.turn?.progress.traceContexts?.[0];
  const moved = nextStep === undefined ? undefined : store.moveTurnStep(tx, seat.id, nextStep, origin);
  if (room && differs(seat, stored.seat)) tx.defer(store.updateConversation(tx, seat));
  if (differs(participants.persona, stored.persona))
    tx.defer(store.updatePersonaParticipant(tx, seat.id, participants.persona));
  return moved;
}

/** Sends the writes, and gives those of them that set steps, which the caller must defer. */
export function saveChanges(locked: LockedConversation, before: SharedRows): Promise<DueStep[]>[] {
  const { tx, conversation, room, participants, events, now } = locked;
  const seats = [...locked.seats.values()];
  const steps = [room && before.room && passFloor(locked, room, before.room), ...seats.map(saveSeat)];
  if (room && seats.some(hasComeToRest)) steps.push(wakeRequests(tx, room.key, now));
  if (concernsRuns(locked, before)) steps.push(store.wakeRuns(tx, conversation.id, now));
  if (differs(conversation, before.conversation)) tx.defer(store.updateConversation(tx, conversation));
  if (room && before.room && differs(room, before.room)) tx.defer(store.updateRoom(tx, room));
  if (differs(participants.user, before.user))
    tx.defer(store.updateUserParticipant(tx, conversation.id, participants.user));
  return [...steps.flatMap((statement) => statement ?? []), publishEvents(tx, events, now)];
}
