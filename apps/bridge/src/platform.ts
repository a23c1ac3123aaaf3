// What the bridge's core and a chat platform's adapter expect of each other. Every id here is the platform's own,
// unless it is a `personaId` or a `callId`.
import type { Log, Metadata } from '@kith/contracts';

/** Where a message is. A direct chat is named by its user, and becomes a conversation. A group becomes a room. */
export type Address =
  | { kind: 'direct'; userId: string; threadId?: string | undefined }
  | { kind: 'group'; channelId: string; threadId?: string | undefined };

export interface Person {
  id: string;
  name: string;
}

export interface IncomingAttachment {
  /** Such as `photo`, `voice` or `location`. */
  type: string;
  /** What it is, in words. The persona is told this if there is no file, or if the file cannot be had. */
  description: string;
  /** Set if it is someone else's, which the person passed on. */
  forwarded?: boolean | undefined;
  file?: {
    name?: string | undefined;
    size?: number | undefined;
    /** Fetches the bytes, from the platform's own servers only. */
    open(signal: AbortSignal): Promise<AsyncIterable<Uint8Array>>;
  };
}

/** A person's message. An adapter never hands over what a bot or the platform itself wrote. */
export interface Incoming {
  type: 'message';
  address: Address;
  /** It is unique within the channel and its threads, or within the direct chat. */
  messageId: string;
  /** When it was sent, by the platform's clock, in milliseconds. */
  at: number;
  user: Person;
  /** What the person wrote themselves, as plain text, with each mention written as `@` and a name. */
  text: string;
  /** The users that it mentions. The bot's own `userId` is among them if the bot is mentioned. */
  mentions: string[];
  replyTo?: string | undefined;
  /** Someone else's words that the person passed on. `from` is their name, if the platform tells it. */
  forwarded?: { from: string | undefined; text: string }[] | undefined;
  attachments: IncomingAttachment[];
  /** The name of the group or the thread. */
  title?: string | undefined;
  metadata: Metadata;
  /** Set on the message with which a user opens the chat. */
  opening?: { locale: string | undefined } | undefined;
}

/** A press on a button of a prompt. */
export interface Press {
  type: 'press';
  address: Address;
  messageId: string;
  user: Person;
  callId: string;
  approve: boolean;
  /** Shows a short plain text to the one who pressed, and to nobody else. */
  answer(text: string): Promise<void>;
}

interface Reaction {
  type: 'reaction';
  address: Address;
  /** It is set if the platform does not say whether the message is in one of the group's threads. */
  mayBeInThread?: true | undefined;
  messageId: string;
  userId: string;
  /** It is Unicode. */
  emoji: string;
  removed: boolean;
}

export type Arrival =
  | Incoming
  | Press
  | { type: 'edit'; address: Address; messageId: string; userId: string; text: string }
  | { type: 'delete'; address: Address; messageId: string }
  | Reaction
  | { type: 'blocked'; userId: string };

/** The core's side of listening. */
export interface Intake {
  /**
   * Hands over an arrival, in the order of the platform. It resolves once Kith has stored the arrival or refused it for
   * good, and only then may the adapter acknowledge it. It rejects only when the bot stops. Giving one twice is harmless.
   */
  take(arrival: Arrival): Promise<void>;
  /**
   * Says that the platform will bring nothing new until the oldest arrivals are acknowledged. Those that wait for one
   * user's rate limit are then settled without a reply.
   */
  makeRoom(): void;
  /** Says that every message up to this time, by the platform's clock, has been given to `take`. */
  heardUntil(at: number): void;
  /** Gives the time from which messages may have been missed, and this bot's chats. It is undefined for a new bot. */
  missed(): Promise<{ since: number; chats: Address[] } | undefined>;
  /** Keeps a text of up to 256 characters for this bot, across restarts and processes. It gets one try as the bot stops. */
  keep(name: string, value: string): Promise<void>;
  kept(name: string): Promise<string | undefined>;
  /** Says whether the platform is connected now, for the health check and the metrics. */
  connected(open: boolean): void;
}

/** The persona that speaks, where one bot is a whole cast. */
export interface Speaker {
  personaId: string;
  name: string;
  /** Its picture in Kith. `version` changes when the picture does. */
  picture?: { version: string; load(): Promise<Blob> } | undefined;
}

export interface OutgoingFile {
  kind: 'photo' | 'voice' | 'document';
  name: string;
  bytes: Blob;
}

/** One message on the platform: a text, or one file with a caption that may be empty. */
export interface Outgoing {
  /** It is the same on every try of this message, in any process, and has at most 25 letters and digits. */
  key: string;
  /** Plain text. It must never be read as markup, mention anyone or make the platform fetch a link. */
  text: string;
  file?: OutgoingFile | undefined;
  /** If that message is gone, this one is sent all the same. */
  replyTo?: string | undefined;
  /** Left out, the bot speaks as itself. */
  speaker?: Speaker | undefined;
  /** The labels of the two buttons that make it a prompt, which the bot always sends as itself. */
  buttons?: { callId: string; approve: string; deny: string } | undefined;
}

/** A message of a group, as the start of a thread. */
export interface ThreadStart {
  messageId: string;
  at: number;
  name: string;
  /** It is undefined if a bot wrote the message. */
  userId: string | undefined;
  text: string;
}

export interface Limits {
  /** The lengths of the longest text and caption that `send` takes, in UTF-16 units, however much it has to escape. */
  textLength: number;
  captionLength: number;
  /** The size of the largest file that `send` takes. */
  fileBytes: number;
  /** The shortest time between two messages to one direct chat, to one group with its threads, and of the whole bot. */
  directGapMs: number;
  groupGapMs: number;
  botGapMs: number;
  typingRenewMs: number;
}

/**
 * One bot on one chat platform. Its methods fail only with `PlatformError`. Those that write make one try and never
 * wait out a rate limit, so that the core can check its lease before each.
 */
export interface Platform {
  /** The platform's name, which prefixes user ids and room ids, and names the cursors. */
  name: string;
  limits: Limits;
  /** Whether a message can show a `speaker`'s name and picture. */
  speaksAsCast: boolean;
  /**
   * Checks the credentials. `botId` tells this bot from others on the platform and is no secret, `userId` is the id by
   * which people mention it, and `name` is its public name.
   */
  identify(signal: AbortSignal): Promise<{ botId: string; userId: string; name: string }>;
  /** Whether this is the id of a person, and not of a group or a channel. */
  isUser(userId: string): boolean;
  /**
   * Connects, reads what was missed, and gives each arrival to the intake until `signal` aborts. It reconnects by
   * itself, and rejects only if the bot is `unusable`. Once it settles, it has no socket or timer left.
   */
  listen(intake: Intake, signal: AbortSignal): Promise<void>;
  /** Sends one message, and gives its id. */
  send(to: Address, message: Outgoing): Promise<string>;
  /**
   * Looks for a message whose `send` began at `since` and has no known outcome, and gives its id. A platform that lets
   * no bot read a chat leaves this out.
   */
  findSent?(to: Address, message: Outgoing, since: number): Promise<string | undefined>;
  /** Replaces the text of a message that the bot sent, and takes its buttons away. */
  edit(to: Address, messageId: string, text: string, speaker?: Speaker): Promise<void>;
  /** Deletes a message that the bot sent. One that is already gone is no error. */
  delete(to: Address, messageId: string): Promise<void>;
  /** Sets the bot's reaction to a message, or with null takes it back. An emoji that the platform lacks is `refused`. */
  react(to: Address, messageId: string, emoji: string | null): Promise<void>;
  showTyping?(to: Address, kind: 'text' | 'voice', signal: AbortSignal): Promise<void>;
  /** Reads the message that a thread was started from, if it has one. */
  threadStart?(address: Address, signal: AbortSignal): Promise<ThreadStart | undefined>;
}

/** Makes a platform's adapter from a bot's settings. Each adapter's `platform.ts` exports one as `connect`. */
export type Connect<Settings> = (settings: Settings, log: Log) => Platform;

/**
 * A platform's failure. Its `kind` is `later` if a retry may work, `refused` if this message will never be accepted,
 * `blocked` if no message to this chat will be, and `unusable` if the bot's credentials are refused. Its message
 * contains no secret and no user's text.
 */
export class PlatformError extends Error {
  constructor(
    readonly kind: 'later' | 'refused' | 'blocked' | 'unusable',
    message: string,
    readonly retryAfterSeconds?: number | undefined,
  ) {
    super(message);
  }
}
