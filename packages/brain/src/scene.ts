import type { Attachment, Author, Block, Instant } from '@kith/contracts';
import type { LocalDate, Presence, Recalled } from '@kith/core';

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

/** All that a persona knows when it answers. */
export interface Scene {
  persona: Character;
  user: { name: string | null; minor: boolean };
  /** The user may be at risk, and has been sent resources. */
  crisis: boolean;
  /** Why the draft before this one may not be sent. */
  heldBack?: string | undefined;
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
  /** Set when it writes first. */
  opening: { reason: string | null } | null;
  /** What it was about to say when the user cut in. */
  unsent: string[];
  /** The operator's text. */
  context: string[];
}
