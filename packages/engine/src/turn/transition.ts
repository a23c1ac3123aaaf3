import { type DueStep, iso, type Outcome } from '@kith/contracts';
import {
  advance,
  localTime,
  type Override,
  outlookAt,
  type Situation,
  type Transition,
  type Turn,
  type TurnInput,
} from '@kith/core';
import * as store from '@kith/store';
import { emit, type Held, holdForTurn, writeTurns } from '../conversation/hold.ts';
import { disclose, owesDisclosure, say } from '../conversation/speech.ts';
import { type Engine, observe } from '../engine.ts';
import { newId } from '../ids.ts';
import { isOn } from '../models/call.ts';
import { styleOf } from '../persona/character.ts';
import { settleOwed } from './planned.ts';

export type Note = Omit<store.TraceEntry, 'at'>;

interface Extras {
  /** For the trace of the turn that was open. */
  notes?: Note[];
  /** What that turn recalled. */
  recalled?: store.Recalled[];
  /** Stores the incoming message, once the rules have picked its turn. */
  receive?(turn: Turn): Promise<void>;
}

/** A turn that has handed its conversation to a human is not held by that pause, so that it can say so. */
export const isPaused = ({ persona, conversation, turn }: store.Snapshot): boolean =>
  persona.paused || (conversation.paused && !turn?.progress.handedOff);

/** The operator has taken the conversation, so its pause holds for that turn too. The caller makes a transition. */
export function endHandOff({ turn }: Held): void {
  if (turn) turn.progress.handedOff = false;
}

function situationOf(held: Held): Situation {
  const { engine, now, life, persona, conversation } = held;
  return {
    now,
    life,
    paused: isPaused(held),
    pace: conversation.pace ?? persona.pace,
    speed: styleOf(persona).speed,
    lastReplyAt: conversation.lastReplyAt,
    canReview: isOn({ engine, persona }, 'rewrite'),
    random: engine.random,
    newTurnId: () => newId('turn', now),
  };
}

/** The messages that a turn has to answer. */
export async function unsettledOf(held: Held, turn: Turn): Promise<store.Unsettled[]> {
  held.unsettled ??= await store.unsettledMessages(held.tx, held.conversation.id);
  return held.unsettled.filter(({ turnId }) => turnId === turn.id);
}

async function markRead(held: Held, turn: Turn): Promise<void> {
  const unread = (await unsettledOf(held, turn)).filter(({ readAt }) => readAt === null);
  if (unread.length === 0) return;
  const ids = idsOf(unread);
  for (const message of unread) message.readAt = held.now;
  held.tx.defer(store.markRead(held.tx, ids.messageIds, held.now));
  emit(held, turn, 'message.read', ids);
}

async function settle(held: Held, turn: Turn, outcome: Outcome): Promise<void> {
  const ids = idsOf(await unsettledOf(held, turn));
  held.unsettled = undefined;
  held.tx.defer(store.settleMessages(held.tx, ids.messageIds));
  emit(held, turn, 'turn.completed', { outcome, ...ids });
  await settleOwed(held, turn, outcome);
}

async function adopt(held: Held, turn: Turn): Promise<void> {
  if (!held.conversation.failedTurnId) return;
  // It goes by the failed turn's code, and that turn may have failed just now.
  writeTurns(held);
  await store.adoptUnsettled(held.tx, held.conversation.id, turn.id);
  held.conversation.failedTurnId = null;
  held.unsettled = undefined;
}

function idsOf(messages: store.Unsettled[]): { messageIds: string[]; clientIds: string[] } {
  return { messageIds: messages.map(({ id }) => id), clientIds: messages.flatMap(({ clientId }) => clientId ?? []) };
}

function countOpener({ conversation, life, now }: Held): void {
  const count = conversation.openerCount;
  const day = localTime(now, life.timezone).date;
  conversation.openerCount = {
    ...count,
    unanswered: count.unanswered + 1,
    day,
    today: (count.day === day ? count.today : 0) + 1,
  };
}

async function storeLeave(held: Held, turn: Turn, override: Override): Promise<void> {
  const { tx, conversation, life, now } = held;
  await store.addOverride(tx, { personaKey: conversation.personaKey, conversationId: conversation.id }, override, now);
  held.life = { ...life, overrides: [...life.overrides, override] };
  emit(held, turn, 'availability.changed', outlookAt(held.life, now));
}

async function carryOut(held: Held, effect: Transition['effects'][number], extras: Extras): Promise<void> {
  const { conversation, now } = held;
  const { turn } = effect;
  switch (effect.type) {
    case 'adopt':
      await adopt(held, turn);
      break;
    case 'receive':
      await extras.receive?.(turn);
      held.unsettled = undefined;
      break;
    case 'deferred':
      emit(held, turn, 'turn.deferred', { reason: effect.reason, until: iso(effect.until) });
      break;
    case 'read':
      await markRead(held, turn);
      break;
    case 'typing':
      // A reply that comes long after its message is where the user next reads.
      if (turn.progress.sent === 0 && owesDisclosure(held)) disclose(held, turn);
      emit(held, turn, 'typing.started', { durationMs: effect.durationMs });
      break;
    case 'say':
      say(held, turn, { author: 'persona', text: effect.text });
      conversation.lastReplyAt = now;
      if (effect.first && turn.trigger === 'opener') countOpener(held);
      break;
    case 'leave':
      await storeLeave(held, turn, effect.override);
      break;
    case 'complete':
      await settle(held, turn, effect.outcome);
      break;
    case 'fail':
      conversation.failedTurnId = turn.id;
      emit(held, turn, 'turn.failed', { code: effect.code, detail: effect.detail });
      break;
  }
}

/** Adds to the trace of any turn of the conversation, with no transition. */
export function addToTrace({ tx, now, turn, changedTurns }: Held, turnId: string, note: Note): void {
  const entry = { ...note, at: now };
  if (turn?.id === turnId && !changedTurns.has(turnId))
    changedTurns.set(turnId, { turn, trace: [], recalled: undefined });
  const changed = changedTurns.get(turnId);
  if (changed) changed.trace.push(entry);
  else tx.defer(store.appendLateTrace(tx, turnId, [entry]));
}

/** The one way a turn changes: the rules decide, and this writes what they decided. */
export async function transition(held: Held, input: TurnInput, extras: Extras = {}): Promise<void> {
  const { now, turn: before, changedTurns } = held;
  const { open, turns, effects, step } = advance(before, input, situationOf(held));

  for (const turn of turns) {
    const { notes = [], recalled } = turn.id === before?.id ? extras : {};
    const traced = effects.flatMap((effect) => (effect.type === 'trace' && effect.turn.id === turn.id ? [effect] : []));
    const trace = [...notes, ...traced].map(({ name, data }) => ({ name, at: now, data }));
    const earlier = changedTurns.get(turn.id);
    changedTurns.set(turn.id, {
      turn,
      trace: [...(earlier?.trace ?? []), ...trace],
      recalled: recalled ?? earlier?.recalled,
    });
    for (const { name, data } of trace) observe(held.engine, name, data);
  }
  held.turn = open;
  for (const effect of effects) await carryOut(held, effect, extras);
  if (step !== 'same') held.nextStep = step;
}

/** Does a turn step's writing, unless its revision has moved: a late or repeated job changes nothing. */
export async function commitStep(
  engine: Engine,
  step: DueStep,
  work: (held: Held) => Promise<void>,
): Promise<DueStep[]> {
  const result = await holdForTurn(engine, step, async (held) => {
    if (held.revision === step.revision) await work(held);
  });
  return result?.due ?? [];
}
