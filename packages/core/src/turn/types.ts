import type { CallStatus, Instant, Lane, Mode, Outcome, Pace, Random, Trigger, TurnState } from '@kith/contracts';
import type { Life, Override } from '../availability.ts';

export interface Bubble {
  text: string;
  typingMs: number;
}

export interface Turn {
  id: string;
  state: TurnState;
  trigger: Trigger;
  /** A conversation has at most one open turn. One that waits behind it is not open yet. */
  isOpen: boolean;
  createdAt: Instant;
  endedAt: Instant | null;
  outcome: Outcome | null;
  code: string | null;
  detail: string | null;
  progress: Progress;
}

/** Why the persona writes first. */
export interface Opening {
  reason: string | null;
  /** Its time was named, so neither sleep nor the user's night holds it. */
  anyHour: boolean;
  /** The user expects it: a reminder, or how a call ended. Unlike an opener, it gives way to nothing. */
  isReport?: true;
}

/** A word that the user is owed on an action's call. */
export interface Report {
  id: string;
  unreported: CallStatus | 'reminder';
}

/** The persona's own word that it will be away, or will stay, for this user. */
export interface Leave {
  mode: Mode;
  reason: string | null;
  ms: number;
}

/** What only the rules read. */
export interface Progress {
  /** When the wait ends, or null while nothing in sight ends it. */
  readyAt: Instant | null;
  /** Quiet gaps never push the wait past this. */
  debounceUntil: Instant;
  /** What the wait was timed for. When that changes, it is timed again. */
  timedFor: { mode: Mode | 'paused'; pace: Pace; backAt: Instant | null } | null;
  /** Set by a failed model call. Nothing shortens it. */
  notBefore: Instant;
  /** While a spent budget holds the turn: when that budget starts anew. */
  overBudgetUntil: Instant | null;
  /** The last deferral that was announced, so that it is not announced again. */
  deferral: string | null;
  lane: Lane;
  /** Something was said since the recall, so the draft does not know it. */
  stale: boolean;
  rewrites: number;
  /** The turn that takes newer messages once this one is out of rewrites. */
  nextTurnId: string | null;
  bubbles: Bubble[];
  sent: number;
  /** When the next bubble is due. */
  sendAt: Instant | null;
  /** What the persona was about to say when the turn before was cut short. */
  unsent: string[];
  /** One of its messages signals a crisis, so it has no delays. */
  urgent: boolean;
  modelFailingSince: Instant | null;
  opening: Opening | null;
  /** Takes effect when the reply has gone out whole. */
  leave: Leave | null;
  /** How many actions it has asked for. */
  acts: number;
  /** What its draft has told, once that has gone out whole. */
  reports: Report[];
  /** The call whose end its next draft waits for. */
  awaits: string | null;
  /** It has paused the conversation for a human, and may still say so. */
  handedOff: boolean;
}

/** The world as a transition finds it. */
export interface Situation {
  now: Instant;
  life: Life;
  paused: boolean;
  pace: Pace;
  speed?: number;
  lastReplyAt: Instant | null;
  /** Whether a `rewrite` model can judge a stale draft. */
  canReview: boolean;
  random: Random;
  newTurnId(): string;
}

export type TurnInput =
  | { type: 'message'; urgent: boolean }
  /** A crisis message from a sender who is far over a rate limit. It may change a reply, but adds none. */
  | { type: 'flood' }
  /** The history changed under the turn: an operator spoke, or a bubble turned out undelivered. */
  | { type: 'interjection' }
  | { type: 'retry'; turn: Turn }
  /** A turn that the persona starts falls due. */
  | { type: 'opening'; turn: Turn; refusal: string | null }
  /** The wait is over, or what it was timed for has changed. */
  | { type: 'wake' }
  | { type: 'recalled' }
  /** The response worker found the turn stale or paused before it called the model. */
  | { type: 'skipped' }
  | { type: 'drafted'; texts: string[]; tookMs: number; urgent?: boolean; leave?: Leave | null; reports?: Report[] }
  /** The model asked for an action in place of a reply. */
  | { type: 'acted'; awaits: string | null; handedOff: boolean }
  /** A call that the turn made or waits for has ended. */
  | { type: 'returned'; callId: string }
  | { type: 'reviewed'; keep: boolean }
  | { type: 'send' }
  | { type: 'defer'; reason: string; until: Instant }
  /** A budget is spent. */
  | { type: 'overBudget'; until: Instant; recheckAt: Instant }
  /** A message that the turn already has turns out to signal a crisis. */
  | { type: 'alarm' }
  | { type: 'fail'; code: string; detail: string };

export type Effect =
  /** The conversation's unsettled messages become this turn's. */
  | { type: 'adopt' }
  | { type: 'deferred'; reason: string; until: Instant | null }
  | { type: 'read' }
  | { type: 'typing'; durationMs: number }
  | { type: 'say'; text: string; first: boolean }
  | { type: 'leave'; override: Override }
  /** The turn's messages are settled. */
  | { type: 'complete'; outcome: Outcome }
  | { type: 'fail'; code: string; detail: string }
  | { type: 'trace'; name: string; data: Record<string, unknown> };

export type TurnEffect = Effect & { turn: Turn };

export const TURN_STEPS = ['recall', 'draft', 'send'] as const;

export interface TurnStep {
  kind: (typeof TURN_STEPS)[number];
  /** Null parks the step until something wakes it. */
  dueAt: Instant | null;
  lane: Lane;
}

export interface Transition {
  /** The open turn afterwards. */
  open: Turn | null;
  /** The turns to store, in an order that never has two open. */
  turns: Turn[];
  /**
   * For the inputs `message` and `flood`: the turn that takes the message, and the effects that come before the message
   * is stored, such as the end of a turn that it interrupts.
   */
  arrival: { turn: Turn; effectsBefore: TurnEffect[] } | null;
  effects: TurnEffect[];
  /** The conversation's next turn step; null for none; `same` leaves the pending one and its revision alone. */
  step: TurnStep | null | 'same';
}

/** A fact or a past message that recall chose for a turn. */
export interface Recalled {
  id: string;
  kind: 'fact' | 'message';
  /** Of a message, who wrote it. */
  about: 'persona' | 'user';
  text: string;
  at: Instant;
  score: number;
  stage: 'pinned' | 'mandatory' | 'contextual';
  /** It is of the persona's own space. */
  own?: boolean;
  past?: boolean;
}
