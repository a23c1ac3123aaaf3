// What the rules of a turn take, and what they give.
import type { Instant, Lane, Outcome, Pace, Random } from '@kith/contracts';
import type { Life, Override } from '../availability.ts';
import type { Answered, BubbleMedia, DraftMedia, Progress, Redo, StateChange, Turn } from './types.ts';

/** Everything outside the turn that the rules need to know. */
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
  /** The persona leaves the room, so its turns end unanswered. */
  | { type: 'dismiss' }
  /** All that these turns had to answer was deleted, erased or never delivered. */
  | { type: 'withdrawn'; turnIds: string[] }
  /** The reply of a completed turn, which had these texts, is to be written again. It is ignored while a turn is open. */
  | ({ type: 'regenerate'; turn: Turn } & Pick<Redo, 'texts' | 'instruction'>)
  /** Some of the turn's lines are about to move to the turn behind it, so it needs one, and a new draft. */
  | { type: 'narrow' }
  /** Another user's budget pays for the turn from now on. */
  | { type: 'newPayer'; paidFor: string }
  | { type: 'retry'; turn: Turn; lane?: Lane }
  /** A turn that the persona starts falls due. */
  | { type: 'opening'; turn: Turn; refusal: string | null }
  /** The wait is over, or what it was timed for has changed. */
  | { type: 'wake' }
  /** A file that the turn should know of has yet to be opened. */
  | { type: 'perceiving' }
  /** A file has been opened, or has failed to open. */
  | { type: 'perceived' }
  | { type: 'recalled' }
  /** The `draft` step found the turn stale or paused, and did not use the model's answer or did not ask for one. */
  | { type: 'skipped' }
  | ({ type: 'drafted'; texts: string[]; tookMs: number; media?: DraftMedia } & Partial<
      Pick<Progress, 'urgent' | 'leave' | 'reports' | 'stateChange' | 'variant' | 'reaction'>
    >)
  /** The `render` step has made these of the draft's media, and could not make the others. */
  | { type: 'rendered'; made: BubbleMedia[]; tookMs: number; inRoom: boolean }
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
  /** The unsettled lines of the turn `from` become this turn's. */
  | { type: 'takeOver'; from: string }
  | { type: 'deferred'; reason: string; until: Instant | null }
  | { type: 'read' }
  | { type: 'typing'; durationMs: number; recording?: true }
  | { type: 'say'; text: string; first: boolean; media?: BubbleMedia; answered?: Answered | undefined }
  /** These files were made for bubbles that will never be sent. */
  | { type: 'discard'; fileIds: string[] }
  | { type: 'react'; emoji: string; answered: Answered | undefined }
  | { type: 'leave'; override: Override }
  | { type: 'changeState'; change: StateChange }
  /** The turn's messages are settled. */
  | { type: 'complete'; outcome: Outcome }
  | { type: 'fail'; code: string; detail: string }
  | { type: 'trace'; name: string; data: Record<string, unknown> };

export type TurnEffect = Effect & { turn: Turn };

export const TURN_STEPS = ['recall', 'draft', 'render', 'send'] as const;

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
  /** The conversation's next turn step, or null for none. `same` keeps the pending step and its revision. */
  step: TurnStep | null | 'same';
}
