// Has a persona speak for a trigger or a story.
import type { Lane, SkipReason } from '@kith/contracts';
import { type Opening, plannedTurn, type Waiver } from '@kith/core';
import type * as store from '@kith/store';
import type { LockedConversation } from '../conversation/lock.ts';
import { type MessageFields, sendMessage } from '../conversation/messages.ts';
import { keysOf, seatsOf } from '../conversation/seats.ts';
import { discloseBeforeSpeaking } from '../conversation/state/disclosure.ts';
import { newId } from '../ids.ts';
import { planSleep } from '../memory/sleep.ts';
import { applyToTurn, cuePersonas } from '../transition/apply.ts';
import { planTurn } from '../transition/planned.ts';
import { judgeOwnLine, withinDepth } from '../transition/relay.ts';
import { addRequest } from './requested.ts';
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

/** Has the persona in view say exactly this. Its own draft is dropped, and in a room others may answer as they would a reply. */
export async function sayLine(
  seat: LockedConversation,
  line: Omit<MessageFields, 'author'>,
  { triggerId, ...address }: Omit<Parameters<typeof judgeOwnLine>[2], 'text'> & { triggerId?: string | undefined },
): Promise<store.MessageRow> {
  const { room } = seat;
  const judged = room && (await judgeOwnLine(seat, room, { text: line.text, ...address }, []));
  await applyToTurn(seat, { type: 'interjection' });
  await discloseBeforeSpeaking(seat, null);
  const addressed = judged && { toPersonas: judged.toPersonas, toUsers: judged.toUsers };
  const message = sendMessage(seat, null, { author: 'persona', ...line, ...addressed }, triggerId ? { triggerId } : {});
  if (room && judged) {
    room.relayed = {};
    await cuePersonas(seat, withinDepth(room, judged.answering, 1), message, { userId: null, hop: 1, urgent: false });
    planSleep(seat);
  }
  return message;
}

async function startTurn(seat: LockedConversation, opening: Opening, lane: Lane): Promise<string> {
  const { now } = seat;
  if (whyBusy(seat)) return planTurn(seat, 'opener', opening, now);
  const turn = plannedTurn(newId('turn', now), 'opener', opening, now, now);
  await applyToTurn(seat, { type: 'opening', turn: { ...turn, progress: { ...turn.progress, lane } }, refusal: null });
  return turn.id;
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
  if ('text' in speech) {
    const line = { text: speech.text, metadata: triggerId ? { triggerId } : {} };
    return { turnId: null, messageId: (await sayLine(seat, line, { triggerId })).id };
  }
  const opening = { reason: speech.instruction, anyHour: true, scripted: { waiver, triggerId, runId: speech.runId } };
  const turnId = await (seat.room ? addRequest(seat, seat.room, opening, lane) : startTurn(seat, opening, lane));
  return turnId === null ? { refused: 'busy' } : { turnId, messageId: null };
}
