import type { Instant } from '@kith/contracts';

/** A persona, as far as the rules of a room know it. */
export interface Member {
  id: string;
  name: string;
  inRooms: { nicknames?: string[]; keywords?: string[]; talkativeness?: number };
}

/** Exactly one of the two ids is set. */
export interface Writer {
  userId: string | null;
  personaId: string | null;
}

export interface Addressees {
  toPersonas: string[];
  toUsers: string[];
}

/** An earlier line: who spoke to whom, and when. */
export interface PastLine extends Writer, Addressees {
  name: string | null;
  at: Instant;
}

export interface NewLine extends Writer {
  text: string;
  at: Instant;
  /** The ids of personas and users. */
  mentions: string[];
  /** Who wrote the line that this one replies to. */
  replyTo: Writer | null;
}

/** Why a persona answers a line. */
export type Why = 'mention' | 'name' | 'reply' | 'talking' | 'all' | 'keyword' | 'talkative' | 'question';

export interface Chosen {
  personaId: string;
  why: Why;
}
