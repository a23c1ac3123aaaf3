import type {
  ActionCall,
  Attachment,
  Author,
  Block,
  CalendarEvent,
  Example,
  Instant,
  Metadata,
  PromptSections,
  Style,
} from '@kith/contracts';
import type { LocalDate, Opening, Presence, Recalled, Report } from '@kith/core';
import type { Labels, Spoken } from './labels.ts';

export interface Character {
  displayName: string;
  /** The profile joins the start of the persona's seed, its hints and its biography. */
  profile: string;
  /** The style describes how the persona texts. */
  style: string;
  locale: string;
  timezone: string;
}

/** A voice is what only a reply's prompt shows of a persona. Its macros are filled in. */
export interface Voice {
  prose: Style['prose'];
  bubbles: Style['bubbles'];
  examples: Example[];
  prompt: PromptSections;
  rules: string[];
}

/** A quote is the start of a message that a reply or a reaction refers to. */
export interface Quote extends Spoken {
  author: Author;
  text: string;
}

/** One emoji on one message, with a few of the `count` who chose it. */
export interface SeenReaction {
  emoji: string;
  quote: Quote;
  by: Omit<Quote, 'text'>[];
  count: number;
}

/** A line is the part of a message that a model may see. */
export interface Line extends Spoken {
  author: Author;
  text: string;
  at: Instant;
  seq: number;
  attachments: Attachment[];
  quote?: Quote | null;
}

/** A past call is the part of an action call that a model may see. */
export interface PastCall
  extends Pick<ActionCall, 'id' | 'name' | 'arguments' | 'approval' | 'status' | 'result' | 'error'> {
  createdAt: Instant;
  /** The user whom a call in a room was made for. */
  userId?: string | null;
  unreported: Report['unreported'] | null;
}

/** What a persona knows of the room that it speaks in. */
export interface RoomScene {
  name: string | null;
  /** The persona that speaks, and all that are in the room. */
  personaId: string;
  castIds: string[];
  labels: Labels;
  /** The labels of those who may be at risk. */
  atRisk: string[];
}

/** What a reply may send besides text. */
export interface Sendable {
  voice: boolean;
  draws: boolean;
  /** The pictures that it may pick by name, the likeliest first. */
  pictures: { name: string; description: string; sentBefore?: true }[];
  /** What the persona can send at other times, and not in this reply. */
  notNow: ('a voice note' | 'a picture' | 'a new picture')[];
}

/** A scene is everything that a persona knows when it answers. The reply prompt is built from nothing else. */
export interface Scene {
  persona: Character & Voice;
  room?: RoomScene | undefined;
  /**
   * `metAt` is when the two first talked. In a room, `name` is the label of the user whom the turn serves, and `minor`
   * says that anyone there is one.
   */
  user: { name: string | null; minor: boolean; timezone: string; locale: string; metAt: Instant };
  /** The conversation's state and its JSON Schema, if the persona keeps one. */
  state?: { schema: Metadata; current: Metadata } | undefined;
  sendable?: Sendable | undefined;
  /** The user may be at risk, and has been sent resources. */
  crisis: boolean;
  /** This is the reason why the previous draft was vetoed, if it was. */
  vetoReason?: string | undefined;
  /** The previous draft had these texts, which the persona has sent before. */
  repeated?: string[] | undefined;
  now: Instant;
  presence: Presence;
  /** The schedule covers yesterday, today and tomorrow. */
  days: { date: LocalDate; blocks: Block[] }[];
  /** A few recent and upcoming events of the user's calendar. A room has none. */
  usersEvents?: CalendarEvent[] | undefined;
  /** These are facts, past messages and passages of documents. The least needed come last. */
  memories: Recalled[];
  /** The persona draws on documents, whether or not this turn has a passage of one. */
  hasCollections?: boolean;
  /** The summary covers the messages that sleep has already read. */
  summary: string | null;
  /** This is true if there are messages older than `history`. */
  omitted: boolean;
  history: Line[];
  /** Recall has skipped this many of the history's newest lines, so they are the last to go. */
  sureLines?: number;
  /** These are the unread messages that the reply must answer. */
  pending: Line[];
  /**
   * When unread messages do not fit the prompt, `skimmed` has the older ones in short, and `unseen` counts the rest.
   */
  skimmed?: { name?: string | undefined; text: string }[];
  unseen?: number;
  /** These reactions were made since the persona last wrote. */
  reactions?: SeenReaction[] | undefined;
  /** The answer may have a reaction. */
  mayReact?: boolean;
  /** The opening is set when the persona writes first. */
  opening: Opening | null;
  /** The persona was about to send these bubbles when the user interrupted. */
  unsent: string[];
  /** The reply replaces one with these bubbles, which were deleted. */
  replaced?: string[] | undefined;
  /** These are the operator's notes for this turn. */
  context: string[];
  /** The persona may call these actions now. */
  actions: { name: string; description: string; parameters: Metadata }[];
  /** These are the persona's recent and open action calls, oldest first. */
  calls: PastCall[];
  /** The reply must report these calls to the user. Each is also in `calls`. */
  toReport: PastCall[];
  /**
   * `acts` counts the actions that this turn has asked for, and `handedOff` says whether one passed the chat to a
   * human.
   */
  acts: number;
  handedOff: boolean;
}
