import type { Attachment, Metadata } from '@kith/contracts';

export interface Incoming {
  type: 'message';
  /** The platform's own, with no prefix. */
  userId: string;
  messageId: string;
  userName: string;
  text: string;
  attachments: Attachment[];
  metadata: Metadata;
  /** Set on the message with which a user opens the chat. */
  opening?: { locale: string | undefined };
}

export type Arrival = Incoming | { type: 'blocked'; userId: string };

/** All that the bridge needs of one bot on one chat platform. Its methods fail only with `PlatformError`. */
export interface Platform {
  /** Prefixes user ids, and names the cursors. */
  name: string;
  /** Tells this bot from another on the platform. It is no secret. */
  botId: string;
  limits: {
    /** In UTF-16 units. */
    textLength: number;
    /** Between two messages to one user, and between any two. */
    chatGapMs: number;
    botGapMs: number;
    typingRenewMs: number;
  };
  /** Checks the credentials, and gives the bot's public name. */
  identify(signal: AbortSignal): Promise<string>;
  /** Whether this is the id of a person, and not of a group or a channel. */
  isUser(userId: string): boolean;
  /** Confirms what it gave before, but for the `unfinished`, which the platform must keep. Then gives what is new. */
  receive(unfinished: Arrival[], signal: AbortSignal): Promise<Arrival[]>;
  /** Sends plain text, which must never be read as markup. */
  send(userId: string, text: string): Promise<void>;
  showTyping(userId: string, signal: AbortSignal): Promise<void>;
}

/**
 * `later`: it may work another time. `refused`: this message never will. `blocked`: nor will any other to this user.
 * `unusable`: the bot's credentials are refused. The message holds no secret and no user's text.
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
