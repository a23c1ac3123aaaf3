import type { ActionCall, Attachment, Author, Block, Instant, Metadata } from '@kith/contracts';
import type { LocalDate, Opening, Presence, Recalled, Report } from '@kith/core';

export interface Character {
  displayName: string;
  /** The start of its seed, its hints and its biography. */
  profile: string;
  /** How it texts. */
  style: string;
  locale: string;
  timezone: string;
}

/** A message, as far as a model may know it. */
export interface Line {
  author: Author;
  text: string;
  at: Instant;
  seq: number;
  attachments: Attachment[];
}

/** A call of an action, as far as a model may know it. */
export interface PastCall
  extends Pick<ActionCall, 'id' | 'name' | 'arguments' | 'approval' | 'status' | 'result' | 'error'> {
  createdAt: Instant;
  unreported: Report['unreported'] | null;
}

/** All that a persona knows when it answers. */
export interface Scene {
  persona: Character;
  user: { name: string | null; minor: boolean; timezone: string; locale: string };
  /** The user may be at risk, and has been sent resources. */
  crisis: boolean;
  /** Why the draft before this one may not be sent. */
  vetoReason?: string | undefined;
  now: Instant;
  presence: Presence;
  /** Yesterday, today and tomorrow. */
  days: { date: LocalDate; blocks: Block[] }[];
  memories: Recalled[];
  /** Of the messages that have been slept on. */
  summary: string | null;
  /** There are older messages than the history. */
  omitted: boolean;
  history: Line[];
  /** The messages to answer. */
  pending: Line[];
  /** Older ones to answer that the prompt has room for only in short, and how many more it has no room for. */
  skimmed?: string[];
  unseen?: number;
  /** Set when it writes first. */
  opening: Opening | null;
  /** What it was about to say when the user cut in. */
  unsent: string[];
  /** The operator's text. */
  context: string[];
  /** What it may use now. */
  actions: { name: string; description: string; parameters: Metadata }[];
  /** Its recent and its open calls, oldest first. */
  calls: PastCall[];
  /** Those of them that it has to speak of now. */
  toReport: PastCall[];
  /** How many actions this turn has asked for, and whether one passed the chat to a human. */
  acts: number;
  handedOff: boolean;
}
