// Has a persona speak for a trigger or a story.
import { type Lane, LIMITS, type SkipReason } from '@kith/contracts';
import { type Opening, plannedTurn, type Waiver } from '@kith/core';
import * as store from '@kith/store';
import { deferSteps, type LockedConversation } from '../conversation/lock.ts';
import { sendMessage } from '../conversation/messages.ts';
import { requestsSubjectOf } from '../conversation/requests.ts';
import { keysOf, seatsOf } from '../conversation/seats.ts';
import { discloseBeforeSpeaking } from '../conversation/state/disclosure.ts';
import { newId } from '../ids.ts';
import { planSleep } from '../memory/sleep.ts';
import { applyToTurn, cuePersonas } from '../transition/apply.ts';
import { planTurn } from '../transition/planned.ts';
import { judgeOwnLine, withinDepth } from '../transition/relay.ts';
import { requestsIn } from './requested.ts';
import { type Refusal, whyBusy, whyRefused } from './rules.ts';

export type Speech = ({ text: string } | { instruction: string }) & {
  /** Who speaks in a room. The default is its host. */
  personaId?: string | null | undefined;
  /** Waives the rules on minors and earlier opt-outs. It comes from `waiverOf`. */
  waiver?: Waiver | null | undefined;
  triggerId?: string | undefined;
  runId?: string | undefined;
  lane?: Lane | undefined;
};

/** A text is a message with no turn. An instruction is a turn, whose messages come later. */
export type Spoken =
  | { turnId: string | null; messageId: string | null; refused?: undefined }
  | { refused: Refusal | Extract<SkipReason, 'no_speaker' | 'busy'> };

/** Brings the speaker into view. Gives undefined if it has left the room. */
export async function speakerIn(
  locked: LockedConversation,
  personaId: Speech['personaId'],
): Promise<LockedConversation | undefined> {
  const { room } = locked;
  if (!room) return locked;
  return (await seatsOf(locked, personaId ? keysOf(room, [personaId]) : room.personaKeys.slice(0, 1)))[0];
}

async function sayText(seat: LockedConversation, text: string, triggerId: string | undefined): Promise<string> {
  const { room } = seat;
  const judged = room && (await judgeOwnLine(seat, room, { text }, []));
  await applyToTurn(seat, { type: 'interjection' });
  await discloseBeforeSpeaking(seat, null);
  const addressed = judged && { toPersonas: judged.toPersonas, toUsers: judged.toUsers };
  const source = triggerId ? { triggerId } : {};
  const message = sendMessage(seat, null, { author: 'persona', text, metadata: source, ...addressed }, source);
  if (room && judged) {
    room.relayed = {};
    await cuePersonas(seat, withinDepth(room, judged.answering, 1), message, { userId: null, hop: 1, urgent: false });
    planSleep(seat);
  }
  return message.id;
}

async function startTurn(seat: LockedConversation, opening: Opening, lane: Lane): Promise<string> {
  const { tx, conversation, room, now } = seat;
  if (!room && whyBusy(seat)) return planTurn(seat, 'opener', opening, now);
  const id = newId('turn', now);
  if (room) conversation.seq += 1;
  const planned = room
    ? plannedTurn(id, 'operator', { ...opening, requestSeq: conversation.seq }, now, null)
    : plannedTurn(id, 'opener', opening, now, now);
  const turn = { ...planned, progress: { ...planned.progress, lane } };
  if (room) {
    await store.saveTurn(tx, seat.seat.id, turn);
    deferSteps(seat, store.putStep(tx, { kind: 'open', subject: requestsSubjectOf(room.key), dueAt: now, lane }));
  } else await applyToTurn(seat, { type: 'opening', turn, refusal: null });
  return id;
}

/**
 * Has a persona say a text at once, or speak on an instruction as soon as it is free. Call it under the chat's lock, and
 * ask `whyBusy` first if a text should wait too. The rules are checked now, and again when a turn that had to wait opens.
 */
export async function speakFirst(locked: LockedConversation, speech: Speech): Promise<Spoken> {
  const { waiver = null, triggerId, lane = 'live' } = speech;
  const seat = await speakerIn(locked, speech.personaId);
  if (!seat) return { refused: 'no_speaker' };
  const refused = await whyRefused(seat, waiver);
  if (refused) return { refused };
  if ('text' in speech) return { turnId: null, messageId: await sayText(seat, speech.text, triggerId) };
  if (seat.room && (await requestsIn(seat.tx, seat.room)).length >= LIMITS.requestedTurns) return { refused: 'busy' };
  const opening = { reason: speech.instruction, anyHour: true, scripted: { waiver, triggerId, runId: speech.runId } };
  return { turnId: await startTurn(seat, opening, lane), messageId: null };
}
