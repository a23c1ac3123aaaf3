import type { Instant } from '@kith/contracts';
import type { Effect, Situation, Transition, TurnStep } from './transition.ts';
import type { Turn } from './types.ts';

/** A transition that the rules are still working out. Its turns are copies, so the rules may change them in place. */
export interface Change extends Transition {
  at: Situation;
}

export function newTurn(id: string, now: Instant): Turn {
  return {
    id,
    state: 'waiting',
    trigger: 'message',
    isOpen: true,
    createdAt: now,
    endedAt: null,
    outcome: null,
    code: null,
    detail: null,
    progress: {
      stageSince: now,
      readyAt: null,
      debounceUntil: now,
      timedFor: null,
      notBefore: 0,
      overBudgetUntil: null,
      deferral: null,
      lane: 'live',
      stale: false,
      rewrites: 0,
      nextTurnId: null,
      bubbles: [],
      sent: 0,
      sendAt: null,
      unsent: [],
      urgent: false,
      modelFailingSince: null,
      opening: null,
      leave: null,
      stateChange: null,
      variant: null,
      acts: 0,
      reports: [],
      awaits: null,
      handedOff: false,
    },
  };
}

export function addEffect(change: Change, turn: Turn, effect: Effect): void {
  change.effects.push({ ...effect, turn });
}

/** Gives the incoming message to this turn. The effects so far come before the message, and later ones after it. */
export function assignMessage(change: Change, turn: Turn): void {
  change.arrival = { turn, effectsBefore: change.effects.splice(0) };
}

export function trace(change: Change, turn: Turn, name: string, data: Record<string, unknown> = {}): void {
  addEffect(change, turn, { type: 'trace', name, data });
}

export function schedule(change: Change, turn: Turn, kind: TurnStep['kind'], dueAt: Instant | null): void {
  // Once a draft exists, the user sees typing: from there on the turn is live, however it began.
  change.step = { kind, dueAt, lane: kind === 'send' || kind === 'render' ? 'live' : turn.progress.lane };
}
