import { tidyMacros } from '../macros.ts';
import type { LoreEntry } from './lore-entry.ts';

/** A text to keep as facts: an entry of a lorebook, or just a text. */
export type DraftLore = Pick<LoreEntry, 'text'> & Partial<LoreEntry>;

/** One message of an example. */
export interface Line {
  from: 'user' | 'persona';
  text: string;
}

/** A file that comes with a character. Its `uri` is written as in a V3 card. */
export interface Asset {
  type: string;
  name?: string;
  uri: string;
}

/** A draft is another program's character, before it is fitted to Kith's fields and their limits. */
export interface Draft {
  name: string;
  /** The character's own text calls it by this name. */
  nickname?: string;
  talkativeness?: string;
  description?: string;
  personality?: string;
  interests?: string;
  scenario?: string;
  manner?: string;
  postHistory?: string;
  note?: { text: string; depth: string };
  style?: string;
  greetings?: string[];
  examples?: Line[][];
  lore?: DraftLore[];
  assets?: Asset[];
}

const OTHER_CHAR = /\{\{ ?(?:agentName|agent) ?\}\}|<\|bot\|>/gi;
const OTHER_USER = /\{\{ ?(?:user|name|random_user_)\d{1,3} ?\}\}|<\|user\|>/gi;

/** Gives a text without its comments, and with other programs' macros for the two names written as Kith's. */
export const withUsualMacros = (text: string): string =>
  tidyMacros(text.replace(OTHER_CHAR, '{{char}}').replace(OTHER_USER, '{{user}}'));
