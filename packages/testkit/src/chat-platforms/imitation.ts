// What a test can do on any chat platform's local server. It lets one suite run against all of them.
import type { Inbox } from '../inbox.ts';

export interface ChatUser {
  id: string;
  name: string;
}

/** A direct chat, a group, or a thread in a group. Each call that names the same one gives the same object. */
export interface ChatPlace {
  /** The group's id, or the user's in a direct chat. */
  id: string;
  threadId?: string | undefined;
}

export interface Written {
  text?: string;
  /** Mentions the bot before the text, as the platform's own app would. */
  mentionsBot?: boolean;
  /** Mentions these users after the text. */
  mentions?: ChatUser[];
  /** The id of the message that it answers. Only for a platform that `can.reply`. */
  replyTo?: string;
  photo?: Uint8Array;
  voice?: Uint8Array;
  /** With this, the photo or the voice note is someone else's too. */
  forwarded?: { from: string; text: string };
}

/** A message of the bot, as a person sees it. The server changes it in place when the bot edits or deletes it. */
export interface ShownMessage {
  id: string;
  place: ChatPlace;
  /** The characters on the screen, once the platform has applied its markup and escapes. */
  text: string;
  /** What the platform made of the text other than characters, such as `bold`, `link`, `preview` or `ping`. */
  effects: string[];
  /** The name and the picture that it shows in place of the bot's own. A picture is its bytes or its address. */
  speaker?: { name: string; picture: Uint8Array | string | undefined } | undefined;
  file?: { kind: 'photo' | 'voice' | 'document'; bytes: Uint8Array } | undefined;
  replyTo?: string | undefined;
  /** The labels of its buttons. */
  buttons: string[];
  deleted: boolean;
  /** When it was sent, by `performance.now()`. */
  at: number;
}

/** What the bot has done, other than send a message. */
export type BotAct =
  | { type: 'edit' | 'delete'; place: ChatPlace; messageId: string }
  | { type: 'reaction'; place: ChatPlace; messageId: string; emoji: string; removed: boolean }
  | { type: 'typing'; place: ChatPlace }
  /** The private answer to a press on a button. */
  | { type: 'answer'; userId: string; text: string };

export interface ImitatedBot {
  /** This bot's credentials and addresses, for its entry in the config. */
  readonly settings: Record<string, unknown>;
  /** The texts that no log, metric or stored row may contain. */
  readonly secrets: string[];
  readonly shown: Inbox<ShownMessage>;
  readonly acts: Inbox<BotAct>;
  /** The ids of users' messages that the platform no longer keeps for the bot. Empty if it has no acknowledgements. */
  readonly acknowledged: Inbox<string>;
  /** Gets an item each time a client begins to listen. */
  readonly connections: Inbox<number>;

  addUser(name: string): ChatUser;
  directChat(user: ChatUser): ChatPlace;
  /** Makes a group that the bot is in. */
  addGroup(name: string): ChatPlace;
  /** Starts a thread from a message of a group. */
  addThread(group: ChatPlace, messageId: string): ChatPlace;

  /** A user writes, and this gives the message's id. */
  write(user: ChatUser, place: ChatPlace, content: string | Written): string;
  edit(messageId: string, text: string): void;
  /** Only for a platform that `can.tellDeletions`. */
  delete(messageId: string): void;
  react(user: ChatUser, messageId: string, emoji: string, options?: { removed: boolean }): void;
  /** Presses a button by its place. It works on one that the bot has since taken away, as on a screen that is behind. */
  press(user: ChatUser, messageId: string, button: number): void;

  /** The bot can no longer write there: the user has blocked it, or it was removed from the group. */
  shutOut(place: ChatPlace): void;
  revoke(): void;
  /** The files that users have sent so far can no longer be fetched. */
  loseFiles(): void;
  /** Breaks the connection on which the bot listens. */
  disconnect(): void;
  /** Answers the next tries to send there with the platform's rate limit, for this many seconds. */
  limit(place: ChatPlace, seconds: number): void;
  /**
   * Stands between the server and each request that shows a message. `accept` shows it. The client gets its answer once
   * this resolves, and loses its connection if this rejects.
   */
  onSend: (accept: () => void) => Promise<void> | void;
}

export interface ChatImitation {
  /** The platform's key under `bridge` in the config. */
  readonly name: 'telegram' | 'discord' | 'slack';
  readonly can: {
    reply: boolean;
    tellDeletions: boolean;
    showTyping: boolean;
    speakAsCast: boolean;
    findSent: boolean;
  };
  /** Starts the server, or brings it back on the same port with all that it knew. */
  start(): Promise<void>;
  stop(): Promise<void>;
  addBot(): ImitatedBot;
}
