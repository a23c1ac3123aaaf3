import type { Hints, Mode, Pace, Routine, SpecialDateProvider } from '@kith/contracts';
import type { Adapter } from '@kith/models';
import type { ModelsByPurpose } from './adapters.ts';

/** A Date, or ISO 8601 with an offset. */
export type Time = Date | string;

/** A memory store keeps personas and their memories. */
export interface MemoryStore {
  /** Waits for the calls in flight, then closes the database. */
  close(): Promise<void>;
}

export interface HistoryEntry {
  sender: 'user' | 'persona';
  time: Time;
  content: string;
}

export interface DebugEvent {
  name: string;
  data: Record<string, unknown>;
}

export type LatestHistory = (chat: { userId: string }) => readonly HistoryEntry[] | Promise<readonly HistoryEntry[]>;

export interface PersonaOptions {
  /** Without a store, memories last as long as the persona. */
  memory?: MemoryStore | undefined;
  /**
   * A single adapter serves every purpose that a persona needs. With no adapter, the rule-based offline model answers.
   */
  models?: ModelsByPurpose | Adapter | undefined;
  timezone?: string | undefined;
  locale?: string | undefined;
  /** The planner knows the public holidays of this country. */
  country?: string | undefined;
  pace?: Pace | undefined;
  /**
   * The routine is the persona's usual week, and is made from the seed by default. `[]` keeps the persona free at any
   * hour.
   */
  routine?: Routine | undefined;
  hints?: Hints | undefined;
  /** Set this to `host` if your own interface tells users that this is an AI. */
  disclosure?: 'message' | 'host' | undefined;
  specialDateProvider?: SpecialDateProvider | SpecialDateProvider['listSpecialDates'] | undefined;
  /** Draws a new persona with the `image` model. */
  generateProfileImage?: boolean | undefined;
  /** This hook is called after each draft. If it returns new messages, the draft is stale. */
  getLatestMessageHistory?: LatestHistory | undefined;
  debug?: ((event: DebugEvent) => unknown) | undefined;
}

/** A space is a stored persona. Pass its `id` to the constructor to load the persona again. */
export interface Space {
  id: string;
  displayName: string;
  seed: string;
  biography: string | null;
  timezone: string;
  pace: Pace;
  createdAt: string;
  profileImage: { bytes: Uint8Array; mediaType: string } | null;
}

export interface Exchange {
  datetime: Time;
  /** The chat so far or its latest part, oldest first. */
  messageHistory: readonly HistoryEntry[];
  /** Each user has memories of their own. */
  userId?: string | undefined;
  /** This hook replaces the persona's own for this call. */
  getLatestMessageHistory?: LatestHistory | undefined;
}

export interface Opening extends Omit<Exchange, 'messageHistory'> {
  messageHistory?: readonly HistoryEntry[] | undefined;
  /** The instruction tells the persona what to write about. */
  instruction?: string | undefined;
}

export interface Bubble {
  text: string;
  /** This delay runs from `datetime`, or from the bubble before, until typing starts. */
  replyDelaySeconds: number;
  typingDelaySeconds: number;
  totalDelaySeconds: number;
}

export interface Reply {
  /** A reply is blocked when the persona cannot write now. Call again at `blockedUntil`. */
  blocked: boolean;
  blockedReason?: string;
  blockedUntil?: string;
  messages: Bubble[];
  usedMemories: string[];
  toolCallsExecuted: string[];
  /** Show these notices to the user, apart from the persona's own words, even when blocked. */
  notices: { kind: 'disclosure' | 'crisis'; text: string }[];
}

export interface ForUser {
  /** Without a user id, the call applies to all of the persona's users. */
  userId?: string | undefined;
}

export interface Override extends ForUser {
  mode: Mode;
  reason?: string | null | undefined;
  /** Without a start, the override applies at any time before `until`. */
  from?: Time | null | undefined;
  until?: Time | null | undefined;
}

export interface FactOptions extends ForUser {
  /** A pinned fact is in every prompt. */
  pinned?: boolean | undefined;
  topics?: string[] | undefined;
  /** A fact with the same client id as an earlier fact replaces it. */
  clientId?: string | undefined;
  /** The time at which the fact was learned defaults to now. */
  at?: Time | undefined;
  until?: Time | undefined;
}
