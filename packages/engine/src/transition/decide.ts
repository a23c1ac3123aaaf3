import { advance, type Situation, type Transition, type TurnInput } from '@kith/core';
import type * as store from '@kith/store';
import type { LockedConversation } from '../conversation/lock.ts';
import type { Note } from '../conversation/trace.ts';
import { observe } from '../engine.ts';
import { newId } from '../ids.ts';
import { isOn } from '../models/call.ts';
import { styleOf } from '../persona/character.ts';
import { joinTurnAndSpan } from './spans.ts';

/** What a step adds to the turn that was open before its transition. */
export interface Extras {
  notes?: Note[];
  recalled?: store.Recalled[];
}

/** Asks the rules what `input` does, and notes the turns, traces and next step that they decide on. */
export function decide(locked: LockedConversation, input: TurnInput, extras: Extras = {}): Transition {
  const { now, turn: before, changedTurns } = locked;
  const transition = advance(before, input, situationOf(locked));
  const effects = [...(transition.arrival?.effectsBefore ?? []), ...transition.effects];

  for (const turn of transition.turns) {
    const { notes = [], recalled } = turn.id === before?.id ? extras : {};
    const traced = effects.flatMap((effect) => (effect.type === 'trace' && effect.turn.id === turn.id ? [effect] : []));
    const trace = [...notes, ...traced].map(({ name, data, lasting }: Note) => ({ name, at: now, data, lasting }));
    const earlier = changedTurns.get(turn.id);
    changedTurns.set(turn.id, {
      turn,
      trace: [...(earlier?.trace ?? []), ...trace],
      recalled: recalled ?? earlier?.recalled,
    });
    for (const { name, data } of trace) observe(locked.engine, name, data);
  }
  const span = locked.engine.tracer?.current();
  if (span) joinTurnAndSpan(locked, transition, span);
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
