import type { Hints, Mode, Pace, Routine, SpecialDateProvider } from '@kith/contracts';
import type { Adapter } from '@kith/models';
import type { ModelsByPurpose } from './adapters.ts';

/** A Date, or ISO 8601 with an offset. */
export type Time = Date | string;

/** Where personas and their memories live. */
export interface MemoryStore {
  /** Waits for the calls under way, then lets go of the database. */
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
  /** Without one, memories last as long as the persona. */
  memory?: MemoryStore | undefined;
  /** One adapter serves the purposes that a persona needs. Without any, the rule-based offline model does. */
  models?: ModelsByPurpose | Adapter | undefined;
  timezone?: string | undefined;
  locale?: string | undefined;
  /** Whose public holidays the planner knows. */
  country?: string | undefined;
  pace?: Pace | undefined;
  /** The usual week. Without it, one is made from the seed; `[]` keeps the persona free at any hour. */
  routine?: Routine | undefined;
  hints?: Hints | undefined;
  /** `host` if your own interface tells users that this is an AI. */
  disclosure?: 'message' | 'host' | undefined;
  specialDateProvider?: SpecialDateProvider | SpecialDateProvider['listSpecialDates'] | undefined;
  /** Draws a new persona with the `image` model. */
  generateProfileImage?: boolean | undefined;
  /** Is asked after each draft. New messages in it make the draft stale. */
  getLatestMessageHistory?: LatestHistory | undefined;
  debug?: ((event: DebugEvent) => unknown) | undefined;
}

/** Where a persona is stored. Pass its `id` to the constructor to load the persona again. */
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
  /** In place of the persona's, for this call. */
  getLatestMessageHistory?: LatestHistory | undefined;
}

export interface Opening extends Omit<Exchange, 'messageHistory'> {
  messageHistory?: readonly HistoryEntry[] | undefined;
  /** What to write about. */
  instruction?: string | undefined;
}

export interface Bubble {
  text: string;
  /** From `datetime` or the bubble before, until typing starts. */
  replyDelaySeconds: number;
  typingDelaySeconds: number;
  totalDelaySeconds: number;
}

export interface Reply {
  /** The persona cannot write now. Call again at `blockedUntil`. */
  blocked: boolean;
  blockedReason?: string;
  blockedUntil?: string;
  messages: Bubble[];
  usedMemories: string[];
  toolCallsExecuted: string[];
  /** Show these to the user, apart from the persona's own words, even when blocked. */
  notices: { kind: 'disclosure' | 'crisis'; text: string }[];
}

export interface ForUser {
  /** Without one, it concerns the persona with every user. */
  userId?: string | undefined;
}

export interface Override extends ForUser {
  mode: Mode;
  reason?: string | null | undefined;
  /** Without it, the override holds at any time before `until`. */
  from?: Time | null | undefined;
  until?: Time | null | undefined;
}

export interface FactOptions extends ForUser {
  /** A pinned fact is in every prompt. */
  pinned?: boolean | undefined;
  topics?: string[] | undefined;
  /** A repeated one replaces the fact. */
  clientId?: string | undefined;
  /** When it was learned. Now, if left out. */
  at?: Time | undefined;
  until?: Time | undefined;
}
