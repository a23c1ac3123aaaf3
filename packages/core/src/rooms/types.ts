import type { Instant, Respond } from '@kith/contracts';

/** One of the ways to name a speaker, as folded words. */
export interface Name {
  words: string[];
  /** A nickname counts as `whole`. `first` is the first word of a longer name. */
  kind: 'whole' | 'first' | 'id';
  /** It may be an everyday word, so it counts only where it is written as a name. */
  isAmbiguous: boolean;
}

/** A persona, as far as the rules of a room know it. `memberOf` makes one. */
export interface Member {
  id: string;
  names: Name[];
  keywords: { key: string; anchor: string }[];
  talkativeness: number;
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

export interface RoomView {
  respond: Respond;
  cast: Member[];
  /** The latest lines, oldest first. */
  recent: PastLine[];
}

/** Someone whom a line points at by itself. */
export interface Pointed extends Writer {
  why: 'mention' | 'name' | 'reply';
}

/** Why a persona answers a line. docs/who-speaks.md explains each word. */
export type Why =
  Pointed['why'] | 'talking' | 'burst' | 'all' | 'follow_up' | 'keyword' | 'talkative' | 'question' | 'crisis';

export interface Chosen {
  personaId: string;
  why: Why;
}

export interface Volunteer extends Chosen {
  /** The rules cannot choose between two that have the same reason and claim, so their order is a draw. */
  claim: number;
}

export interface Verdict extends Addressees {
  /** The personas that answer. One that is away answers when it is back. */
  answering: Chosen[];
  /** For a line that is for nobody: the first of these that is present speaks, alone and in place of `answering`. */
  volunteers: Volunteer[];
}
