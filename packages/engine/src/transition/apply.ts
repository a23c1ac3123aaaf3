import { type DueStep, iso, type Outcome } from '@kith/contracts';
import {
  type Answered,
  advance,
  type Chosen,
  type Override,
  outlookAt,
  type Situation,
  type Transition,
  type Turn,
  type TurnEffect,
  type TurnInput,
  withReplyAt,
} from '@kith/core';
import * as store from '@kith/store';
import { emitEvent } from '../conversation/events.ts';
import { deferSteps, type LockedConversation, saveTurns, withConversationOfStep } from '../conversation/lock.ts';
import { sendMessage } from '../conversation/messages.ts';
import { keysOf, seatsOf } from '../conversation/seats.ts';
import { setLastReply } from '../conversation/state/activity.ts';
import { discloseBeforeSpeaking } from '../conversation/state/disclosure.ts';
import { countOpenerSent } from '../conversation/state/openers.ts';
import { skipRefusedHistory } from '../conversation/state/shown.ts';
import { changeStateAsPersona } from '../conversation/state/values.ts';
import { addToTrace, type Note } from '../conversation/trace.ts';
import { type Engine, observe } from '../engine.ts';
import { newId } from '../ids.ts';
import { isOn } from '../models/call.ts';
import { styleOf } from '../persona/character.ts';
import { reactAsPersona, replyToOf } from './answered.ts';
import { attachMedia } from './media.ts';
import { settleReports } from './planned.ts';
import { judgeOwnLine, withinDepth } from './relay.ts';

/** What a step adds to the turn that was open before its transition. */
interface Extras {
  notes?: Note[];
  recalled?: store.Recalled[];
}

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
    // A turn that is in line has not read the history yet, so another persona's line need not make it start again.
    const isQueued = hop > 0 && open?.state === 'drafting' && locked.room?.line.indexOf(seat.seat.id, 1) !== -1;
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

/** Tells whether the persona has a failed turn that was urgent. The next turn adopts its messages, and so is urgent too. */
export async function failedTurnWasUrgent({ tx, seat: { failedTurnId } }: LockedConversation): Promise<boolean> {
  return failedTurnId !== null && (await store.findTurn(tx, failedTurnId))?.progress.urgent === true;
}

/** Asks the rules what `input` does, and notes the turns, traces and next step that they decide on. */
function decide(locked: LockedConversation, input: TurnInput, extras: Extras = {}): Transition {
  const { now, turn: before, changedTurns } = locked;
  const transition = advance(before, input, situationOf(locked));
  const effects = [...(transition.arrival?.effectsBefore ?? []), ...transition.effects];

  for (const turn of transition.turns) {
    const { notes = [], recalled } = turn.id === before?.id ? extras : {};
    const traced = effects.flatMap((effect) => (effect.type === 'trace' && effect.turn.id === turn.id ? [effect] : []));
    const trace = [...notes, ...traced].map(({ name, data }) => ({ name, at: now, data }));
    const earlier = changedTurns.get(turn.id);
    changedTurns.set(turn.id, {
      turn,
      trace: [...(earlier?.trace ?? []), ...trace],
      recalled: recalled ?? earlier?.recalled,
    });
    for (const { name, data } of trace) observe(locked.engine, name, data);
  }
  locked.turn = transition.open;
  if (transition.step !== 'same') locked.nextStep = transition.step;
  return transition;
}

function situationOf(locked: LockedConversation): Situation {
  const { engine, now, life, persona, conversation, participants } = locked;
  return {
    now,
    life,
    paused: isPaused(locked),
    pace: conversation.pace ?? persona.pace,
    speed: styleOf(persona).speed,
    lastReplyAt: participants.persona.lastReplyAt,
    canReview: isOn({ engine, persona }, 'rewrite'),
    random: engine.random,
    newTurnId: () => newId('turn', now),
  };
}

/**
 * Tells whether the open turn must wait for a pause. A turn that handed off to a human is exempt from that pause, so
 * that it can tell the user.
 */
export const isPaused = ({ persona, conversation, turn }: store.Snapshot): boolean =>
  persona.paused || (conversation.paused && !turn?.progress.handedOff);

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

async function adopt(locked: LockedConversation, turn: Turn): Promise<void> {
  if (!locked.seat.failedTurnId) return;
  // The query reads the failed turn's code, and that turn may have failed in this transaction.
  saveTurns(locked);
  await store.adoptUnsettled(locked.tx, locked.seat.id, turn.id);
  locked.seat.failedTurnId = null;
  locked.unsettled = undefined;
}

async function markRead(locked: LockedConversation, turn: Turn): Promise<void> {
  const unread = (await unsettledOf(locked, turn)).filter(({ readAt }) => readAt === null);
  if (unread.length === 0) return;
  const ids = idsOf(unread);
  for (const message of unread) message.readAt = locked.now;
  locked.tx.defer(store.markRead(locked.tx, locked.seat.id, ids.messageIds, locked.now));
  emitEvent(locked, turn, 'message.read', ids);
}

async function storeLeave(locked: LockedConversation, turn: Turn, override: Override): Promise<void> {
  const { tx, persona, seat, life, now } = locked;
  await store.addOverride(tx, { personaKey: persona.key, conversationId: seat.id }, override, now);
  locked.life = { ...life, overrides: [...life.overrides, override] };
  emitEvent(locked, turn, 'availability.changed', outlookAt(locked.life, now));
}

async function settle(locked: LockedConversation, turn: Turn, outcome: Outcome): Promise<void> {
  const messages = await unsettledOf(locked, turn);
  locked.unsettled = undefined;
  locked.tx.defer(store.settleMessages(locked.tx, locked.seat.id, idsOf(messages).messageIds));
  const ids = idsOf(messages.filter(({ wasSettled }) => !wasSettled));
  emitEvent(locked, turn, 'turn.completed', { outcome, ...ids });
  await settleReports(locked, turn, outcome);
}

/** Gives the messages that a turn has yet to answer. */
export async function unsettledOf(locked: LockedConversation, turn: Turn): Promise<store.Unsettled[]> {
  locked.unsettled ??= await store.unsettledMessages(locked.tx, locked.seat.id);
  return locked.unsettled.filter(({ turnId }) => turnId === turn.id);
}

function idsOf(messages: store.Unsettled[]): { messageIds: string[]; clientIds: string[] } {
  return { messageIds: messages.map(({ id }) => id), clientIds: messages.flatMap(({ clientId }) => clientId ?? []) };
}
