import type { Attachment, Metadata } from '@kith/contracts';

export interface Incoming {
  type: 'message';
  /** The platform's own id for the user, without the bridge's prefix. */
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
  /** The platform's name, which prefixes user ids and names the cursors. */
  name: string;
  /** The id that tells this bot from others on the platform. It is not a secret. */
  botId: string;
  limits: {
    /** The length of the longest message, in UTF-16 units. */
    textLength: number;
    /** The shortest time between two messages to one user. `botGapMs` is the same for any two messages. */
    chatGapMs: number;
    botGapMs: number;
    typingRenewMs: number;
  };
  /** Checks the credentials, and gives the bot's public name. */
  identify(signal: AbortSignal): Promise<string>;
  /** Whether this is the id of a person, and not of a group or a channel. */
  isUser(userId: string): boolean;
  /**
   * Confirms the arrivals that it returned before, except the `unfinished` ones, which the platform must keep. Then it
   * returns the new arrivals.
   */
  receive(unfinished: Arrival[], signal: AbortSignal): Promise<Arrival[]>;
  /** Sends plain text, which must never be read as markup. */
  send(userId: string, text: string): Promise<void>;
  showTyping(userId: string, signal: AbortSignal): Promise<void>;
}

/**
 * A platform's failure. Its `kind` is `later` if a retry may work, `refused` if this message will never be accepted,
 * `blocked` if no message to this user will be, and `unusable` if the bot's credentials are refused. Its message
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
