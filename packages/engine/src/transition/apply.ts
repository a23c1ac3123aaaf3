import { type DueStep, iso } from '@kith/contracts';
import {
  type Answered,
  type Chosen,
  type Override,
  outlookAt,
  type Turn,
  type TurnEffect,
  type TurnInput,
  withReplyAt,
} from '@kith/core';
import * as store from '@kith/store';
import { emitEvent } from '../conversation/events.ts';
import { deferSteps, type LockedConversation, withConversationOfStep } from '../conversation/lock.ts';
import { sendMessage } from '../conversation/messages.ts';
import { keysOf, seatsOf } from '../conversation/seats.ts';
import { setLastReply } from '../conversation/state/activity.ts';
import { discloseBeforeSpeaking } from '../conversation/state/disclosure.ts';
import { countOpenerSent } from '../conversation/state/openers.ts';
import { skipRefusedHistory } from '../conversation/state/shown.ts';
import { changeStateAsPersona } from '../conversation/state/values.ts';
import { addToTrace } from '../conversation/trace.ts';
import type { Engine } from '../engine.ts';
import { reactAsPersona, replyToOf } from './answered.ts';
import { decide, type Extras } from './decide.ts';
import { attachMedia } from './media.ts';
import { judgeOwnLine, withinDepth } from './relay.ts';
import { adopt, failedTurnWasUrgent, markRead, settle, unsettledOf } from './unsettled.ts';

type MessageInput = Extract<TurnInput, { type: 'message' | 'flood' }>;

/** Any input to a turn but a user's message. */
export type StepInput = Exclude<TurnInput, MessageInput>;

/** Runs a turn step's `work` under the lock, unless the step's revision has moved. So a late or repeated job changes nothing. */
export async function commitStep(
  engine: Engine,
  step: DueStep,
  work: (locked: LockedConversation) => Promise<void>,
): Promise<DueStep[]> {
  const result = await withConversationOfStep(engine, step, async (locked) => {
    if (locked.revision === step.revision) await work(locked);
  });
  return result?.due ?? [];
}

/** Changes the conversation's turn: the rules decide, and this carries out what they decided. */
export function applyToTurn(locked: LockedConversation, input: StepInput, extras?: Extras): Promise<void> {
  return applyEffects(locked, decide(locked, input, extras).effects);
}

/**
 * Finds or opens the turn for an incoming message, and ends any turn that the message interrupts. The caller stores the
 * message, and then applies `effectsAfter`, so that the events come in that order.
 */
export async function assignTurn(
  locked: LockedConversation,
  input: MessageInput,
): Promise<{ turn: Turn; effectsAfter: TurnEffect[] }> {
  const { arrival, effects } = decide(locked, input);
  if (!arrival) throw new Error('The rules gave a message no turn.');
  await applyEffects(locked, arrival.effectsBefore);
  // The new message is about to be stored as unsettled, so the list must be read again.
  locked.unsettled = undefined;
  return { turn: arrival.turn, effectsAfter: effects };
}

type Cueing = Pick<store.Cue, 'userId' | 'hop'> & { urgent: boolean };

/** Gives a room's stored line to a turn of each of these personas, and notes why in its trace. */
export async function cuePersonas(
  locked: LockedConversation,
  chosen: Chosen[],
  { id: messageId, seq }: Pick<store.MessageRow, 'id' | 'seq'>,
  { userId, hop, urgent }: Cueing,
): Promise<void> {
  const ids = chosen.map(({ personaId }) => personaId);
  for (const seat of locked.room ? await seatsOf(locked, keysOf(locked.room, ids)) : []) {
    const { tx, turn: open } = seat;
    // A turn that waits for the floor has not read the history yet, so another persona's line need not make it start again.
    const isQueued = hop > 0 && open?.state === 'drafting' && locked.room?.line.slice(1).includes(seat.seat.id);
    const { turn, effectsAfter } =
      isQueued && open.progress.bubbles.length === 0
        ? { turn: open, effectsAfter: [] }
        : await assignTurn(seat, { type: 'message', urgent: urgent || (await failedTurnWasUrgent(seat)) });
    tx.defer(store.insertCue(tx, { seatId: seat.seat.id, messageId, turnId: turn.id, seq, userId, hop }));
    seat.unsettled = undefined;
    const why = chosen.find(({ personaId }) => personaId === seat.persona.id)?.why;
    addToTrace(seat, turn.id, { name: 'turn.cued', data: { messageId, why, hop } });
    await applyEffects(seat, effectsAfter);
  }
}

/**
 * Makes the pause apply to the turn that handed off too, once the operator has taken over. Call `applyToTurn` after
 * this.
 */
export function endHandOff({ conversation, turn }: LockedConversation): void {
  conversation.handedOff = false;
  if (turn) turn.progress.handedOff = false;
}

export async function applyEffects(locked: LockedConversation, effects: TurnEffect[]): Promise<void> {
  for (const effect of effects) await applyEffect(locked, effect);
}

async function applyEffect(locked: LockedConversation, effect: TurnEffect): Promise<void> {
  const { turn } = effect;
  switch (effect.type) {
    case 'adopt':
      await adopt(locked, turn);
      break;
    case 'takeOver':
      await store.moveCues(locked.tx, effect.from, turn.id);
      locked.unsettled = undefined;
      break;
    case 'deferred':
      emitEvent(locked, turn, 'turn.deferred', { reason: effect.reason, until: iso(effect.until) });
      break;
    case 'read':
      await markRead(locked, turn);
      break;
    case 'typing':
      // A reply may come hours after its message, and by then a new disclosure can be due.
      if (turn.progress.sent === 0) await discloseBeforeSpeaking(locked, turn);
      emitEvent(locked, turn, 'typing.started', {
        durationMs: effect.durationMs,
        ...(effect.recording && { recording: true }),
      });
      break;
    case 'discard':
      deferSteps(locked, store.discardUnsentFiles(locked.tx, effect.fileIds, locked.now));
      break;
    case 'say':
      await say(locked, turn, effect);
      break;
    case 'react':
      await reactAsPersona(locked, effect, await unsettledOf(locked, turn));
      break;
    case 'leave':
      await storeLeave(locked, turn, effect.override);
      break;
    case 'changeState':
      await changeStateAsPersona(locked, turn, effect.change);
      break;
    case 'complete':
      await settle(locked, turn, effect.outcome);
      break;
    case 'fail':
      locked.seat.failedTurnId = turn.id;
      if (effect.code === 'model_refused') skipRefusedHistory(locked);
      emitEvent(locked, turn, 'turn.failed', { code: effect.code, detail: effect.detail });
      break;
  }
}

async function say(
  locked: LockedConversation,
  turn: Turn,
  { text, first, media, answered: answers }: Extract<TurnEffect, { type: 'say' }>,
): Promise<void> {
  const { room, now } = locked;
  const bubble = {
    author: 'persona' as const,
    text,
    variant: turn.progress.variant,
    attachments: attachMedia(locked, media),
  };
  if (room) await sayInRoom(locked, room, turn, bubble, answers);
  else sendMessage(locked, turn, { ...bubble, replyTo: answers ? await replyToInChat(locked, turn, answers) : null });
  setLastReply(locked, now);
  if (first && room) room.replyTimes = withReplyAt(room.replyTimes, now);
  if (first && turn.trigger === 'opener' && !turn.progress.redo) countOpenerSent(locked);
}

/** In a direct chat, only a user's line can have come since the draft, and that one is still unsettled. */
async function replyToInChat(locked: LockedConversation, turn: Turn, answers: Answered): Promise<string | null> {
  const lines = await unsettledOf(locked, turn);
  return replyToOf(answers, lines, locked.unsettled ?? []);
}

/** Sends a bubble to a room, and gives it to the personas that it draws in. They write once this turn has left the floor. */
async function sayInRoom(
  locked: LockedConversation,
  room: store.Room,
  turn: Turn,
  bubble: Pick<store.MessageRow, 'author' | 'text' | 'variant'>,
  answers: Answered | undefined,
): Promise<void> {
  const [answered, cues] = await Promise.all([unsettledOf(locked, turn), store.cuesOfTurn(locked.tx, turn.id)]);
  const { toPersonas, toUsers, answering, recent } = await judgeOwnLine(locked, room, { text: bubble.text }, answered);
  const replyTo = replyToOf(answers, answered, recent);
  const message = sendMessage(locked, turn, { ...bubble, replyTo, toPersonas, toUsers });
  // Words to someone at risk start no talk among personas.
  if (turn.progress.urgent) return;
  const hop = 1 + (cues.length > 0 ? Math.min(...cues.map((cue) => cue.hop)) : 0);
  const userId = cues.at(-1)?.userId ?? null;
  await cuePersonas(locked, withinDepth(room, answering, hop), message, { userId, hop, urgent: false });
}

async function storeLeave(locked: LockedConversation, turn: Turn, override: Override): Promise<void> {
  const { tx, persona, seat, life, now } = locked;
  await store.addOverride(tx, { personaKey: persona.key, conversationId: seat.id }, override, now);
  locked.life = { ...life, overrides: [...life.overrides, override] };
  emitEvent(locked, turn, 'availability.changed', outlookAt(locked.life, now));
}
