// Opens the turns that an operator has asked for in a room, in the order of the asking.
import { type DueStep, type Lane, LIMITS } from '@kith/contracts';
import { givesWay, type Opening, plannedTurn } from '@kith/core';
import * as store from '@kith/store';
import { finishChatStep } from '../conversation/finish-step.ts';
import { deferSteps, type LockedConversation } from '../conversation/lock.ts';
import { requestsSubjectOf } from '../conversation/requests.ts';
import { seatsOf } from '../conversation/seats.ts';
import type { Engine } from '../engine.ts';
import { newId } from '../ids.ts';
import { applyToTurn } from '../transition/apply.ts';
import { whyScriptedDrops } from './rules.ts';

export const seatIdsOf = ({ key, personaKeys }: store.Room): string[] =>
  personaKeys.map((personaKey) => store.seatIdOf(key, personaKey));

const placeOf = ({ progress }: store.SeatTurn): number => progress.opening?.requestSeq ?? 0;

/** Lists a room's requested turns that have not ended, oldest first. */
async function requestsIn(tx: store.Sql, room: store.Room): Promise<store.SeatTurn[]> {
  return (await store.requestedTurns(tx, seatIdsOf(room))).sort((a, b) => placeOf(a) - placeOf(b));
}

/** Has the persona in view speak after those that were asked before it. Gives the turn's id, or null if too many wait. */
export async function addRequest(
  locked: LockedConversation,
  room: store.Room,
  opening: Opening,
  lane: Lane,
): Promise<string | null> {
  const { tx, conversation, seat, now } = locked;
  if ((await requestsIn(tx, room)).length >= LIMITS.requestedTurns) return null;
  conversation.seq += 1;
  const turn = plannedTurn(newId('turn', now), 'operator', { ...opening, requestSeq: conversation.seq }, now, null);
  await store.saveTurn(tx, seat, { ...turn, progress: { ...turn.progress, lane } });
  deferSteps(locked, store.putStep(tx, { kind: 'open', subject: requestsSubjectOf(room.key), dueAt: now, lane }));
  return turn.id;
}

async function seatOf(locked: LockedConversation, { conversationId }: store.SeatTurn): Promise<LockedConversation> {
  const [seat] = await seatsOf(locked, [conversationId.slice(locked.conversation.id.length + 1)]);
  return seat as LockedConversation;
}

/** Tells whether a persona waits for something of its own that may take long, so that others speak before it. */
async function isHeldUp({ tx, persona, turn }: LockedConversation): Promise<boolean> {
  if (persona.paused) return !(await store.isFleetPaused(tx));
  if (!turn) return false;
  const { overBudgetUntil, modelFailingSince, awaits } = turn.progress;
  return awaits !== null || (turn.state === 'waiting' && (overBudgetUntil ?? modelFailingSince) !== null);
}

/** Opens the oldest requests as far as they can go, and tells whether any is left unopened. */
async function openInOrder(locked: LockedConversation, room: store.Room): Promise<boolean> {
  const requests = await requestsIn(locked.tx, room);
  let unopened = requests.filter(({ isOpen }) => !isOpen).length;
  for (const turn of requests) {
    const seat = await seatOf(locked, turn);
    if (!turn.isOpen && (!seat.turn || givesWay(seat.turn))) {
      // A request starts a new talk among the personas, as a person's line does.
      room.relayed = {};
      await applyToTurn(seat, { type: 'opening', turn, refusal: await whyScriptedDrops(seat, turn) });
      unopened -= 1;
    }
    if (!(await isHeldUp(seat))) break;
  }
  return unopened > 0;
}

/**
 * Opens the requests that are due before the waiting turn in view begins, and tells whether one took its place. Otherwise
 * a persona that always has lines to answer could begin each next turn before the `open` step runs.
 */
export async function gaveWayToRequest(locked: LockedConversation): Promise<boolean> {
  const { tx, room, turn } = locked;
  if (!room || !turn || !givesWay(turn) || !(await store.isStepSet(tx, 'open', requestsSubjectOf(room.key))))
    return false;
  await openInOrder(locked, room);
  return locked.turn?.id !== turn.id;
}

/** Runs the `open` step of a room's requests. With a `refusal`, the step is given up and they all end unspoken. */
export function openRequested(engine: Engine, step: DueStep, refusal?: string): Promise<DueStep[]> {
  return finishChatStep(engine, step, async (locked) => {
    const { tx, room } = locked;
    if (!room) return;
    if (refusal === undefined) {
      if (await openInOrder(locked, room)) deferSteps(locked, store.putStep(tx, { ...step, dueAt: null }));
      return;
    }
    for (const turn of await requestsIn(tx, room))
      if (!turn.isOpen) await applyToTurn(await seatOf(locked, turn), { type: 'opening', turn, refusal });
  });
}
