import { type DueStep, iso } from '@kith/contracts';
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
import { emit, type Held, holdIfThere } from '../conversation/hold.ts';
import { disclose, owesDisclosure, say } from '../conversation/speech.ts';
import { type Engine, observe } from '../engine.ts';
import { newId } from '../ids.ts';
import { isOn } from '../models/call.ts';
import { styleOf } from '../persona/character.ts';

export type Note = Omit<store.TraceEntry, 'at'>;

interface Extras {
  /** For the trace of the turn that was open. */
  notes?: Note[];
  /** Stores the incoming message, once the rules have picked its turn. */
  receive?(turn: Turn): Promise<void>;
}

function situationOf({ engine, now, life, persona, conversation }: Held): Situation {
  return {
    now,
    life,
    paused: persona.paused || conversation.paused,
    pace: conversation.pace ?? persona.pace,
    speed: styleOf(persona).speed,
    lastReplyAt: conversation.lastReplyAt,
    canReview: isOn({ engine, persona }, 'rewrite'),
    random: engine.random,
    newTurnId: () => newId('turn', now),
  };
}

function idsOf(messages: store.MessageRef[]): { messageIds: string[]; clientIds: string[] } {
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
  const { tx, conversation, now } = held;
  const { turn } = effect;
  switch (effect.type) {
    case 'adopt':
      if (conversation.failedTurnId) await store.adoptUnsettled(tx, conversation.id, turn.id);
      conversation.failedTurnId = null;
      break;
    case 'receive':
      await extras.receive?.(turn);
      break;
    case 'deferred':
      emit(held, turn, 'turn.deferred', { reason: effect.reason, until: iso(effect.until) });
      break;
    case 'read': {
      const read = await store.markRead(tx, conversation.id, turn.id, now);
      if (read.length > 0) emit(held, turn, 'message.read', idsOf(read));
      break;
    }
    case 'typing':
      // A reply that comes long after its message is where the user next reads.
      if (turn.progress.sent === 0 && owesDisclosure(held)) await disclose(held, turn);
      emit(held, turn, 'typing.started', { durationMs: effect.durationMs });
      break;
    case 'say':
      await say(held, turn, { author: 'persona', text: effect.text });
      conversation.lastReplyAt = now;
      if (effect.first && turn.trigger === 'opener') countOpener(held);
      break;
    case 'leave':
      await storeLeave(held, turn, effect.override);
      break;
    case 'complete':
      emit(held, turn, 'turn.completed', {
        outcome: effect.outcome,
        ...idsOf(await store.settleMessages(tx, conversation.id, turn.id)),
      });
      break;
    case 'fail':
      conversation.failedTurnId = turn.id;
      emit(held, turn, 'turn.failed', { code: effect.code, detail: effect.detail });
      break;
  }
}

/** The one way a turn changes: the rules decide, and this writes what they decided. */
export async function transition(held: Held, input: TurnInput, extras: Extras = {}): Promise<void> {
  const { tx, conversation, now, turn: before } = held;
  const { open, turns, effects, step } = advance(before, input, situationOf(held));

  for (const turn of turns) {
    const notes = turn.id === before?.id ? (extras.notes ?? []) : [];
    const traced = effects.flatMap((effect) => (effect.type === 'trace' && effect.turn.id === turn.id ? [effect] : []));
    const trace = [...notes, ...traced].map(({ name, data }) => ({ name, at: now, data }));
    await store.saveTurn(tx, conversation.id, turn, trace);
    for (const { name, data } of trace) observe(held.engine, name, data);
  }
  held.turn = open;
  for (const effect of effects) await carryOut(held, effect, extras);
  if (step !== 'same') held.due.push(...(await store.moveTurnStep(tx, conversation.id, step)));
}

/** Does a turn step's writing, unless its revision has moved: a late or repeated job changes nothing. */
export async function commitStep(
  engine: Engine,
  step: DueStep,
  work: (held: Held) => Promise<void>,
): Promise<DueStep[]> {
  const result = await holdIfThere(engine, step.subject, async (held) => {
    if (held.revision === step.revision) await work(held);
  });
  return result?.due ?? [];
}
