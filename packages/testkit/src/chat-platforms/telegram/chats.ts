import { Inbox } from '../../inbox.ts';
import type { BotAct, ChatPlace, ChatUser, ShownMessage } from '../imitation.ts';
import { type Fields, unixTime } from './answers.ts';
import { UpdateQueue } from './queue.ts';

export interface Chat {
  id: number;
  type: 'private' | 'group' | 'supergroup';
  title?: string;
  first_name?: string;
  is_forum?: true;
}

export interface Kept {
  place: ChatPlace;
  /** This is the message as the Bot API gives it. */
  message: Fields & { message_id: number; date: number; chat: Chat };
  /** These two are set on a message of the bot. */
  shown?: ShownMessage;
  buttonData?: string[];
  /** This holds the emoji of each user who has reacted. */
  reactions: Map<string, string>;
}

export const userOf = ({ id, name }: ChatUser): Fields => ({
  id: Number(id),
  is_bot: false,
  first_name: name,
  language_code: 'de',
});

/** What Telegram knows of one bot's chats. */
export class Chats extends UpdateQueue {
  nextMessageId = 1;
  /** With privacy mode on, a bot that is no admin gets only commands for it and replies to it in a group. */
  privacyMode = false;
  isAdmin = true;
  readonly shown = new Inbox<ShownMessage & { chatId: number }>();
  readonly acts = new Inbox<BotAct>();
  readonly chats = new Map<string, Chat>();
  readonly messages = new Map<string, Kept>();
  /** This holds the opening message of each topic, by its id. */
  readonly topics = new Map<string, Kept['message']>();
  readonly files = new Map<string, Uint8Array>();
  /** This holds the user of each press that has no answer yet. */
  readonly presses = new Map<string, string>();
  /** These are the chats in which the bot may no longer write. */
  readonly blockedBy = new Set<number>();
  readonly limitedUntil = new Map<string, number>();
  /** This holds the supergroup that each migrated group became. */
  readonly migrated = new Map<string, number>();
  readonly me: { id: number; is_bot: true; first_name: string; username: string };
  onSend: (accept: () => void) => Promise<void> | void = (accept) => accept();
  readonly #places = new Map<string, ChatPlace>();

  constructor(readonly token: string) {
    super();
    this.me = { id: Number.parseInt(token, 10), is_bot: true, first_name: 'Bot', username: 'local_bot' };
  }

  placeOf(id: string, threadId?: string): ChatPlace {
    const place = this.#places.get(`${id}:${threadId}`) ?? { id, ...(threadId ? { threadId } : {}) };
    this.#places.set(`${id}:${threadId}`, place);
    return place;
  }

  kept(messageId: string): Kept {
    const kept = this.messages.get(messageId);
    if (!kept) throw new Error(`There is no message ${messageId}.`);
    return kept;
  }

  /** Stores a message. One in a topic that answers nothing is a reply to the topic's opening message. */
  store(place: ChatPlace, fields: Fields, replyTo?: string): Kept {
    const chat = this.chats.get(place.id);
    if (!chat) throw new Error(`There is no chat ${place.id}.`);
    const answered = replyTo ? this.kept(replyTo).message : this.topics.get(place.threadId ?? '');
    // Outside a forum, a supergroup numbers each chain of replies as a thread.
    const chain = chat.type === 'supergroup' && answered && (answered.message_thread_id ?? answered.message_id);
    const message = {
      message_id: this.nextMessageId++,
      date: unixTime(),
      chat,
      ...(chain ? { message_thread_id: chain } : {}),
      ...(place.threadId ? { message_thread_id: Number(place.threadId), is_topic_message: true } : {}),
      ...(answered ? { reply_to_message: { ...answered, reply_to_message: undefined } } : {}),
      ...fields,
    };
    const kept = { place, message, reactions: new Map() };
    this.messages.set(String(message.message_id), kept);
    return kept;
  }

  addFile(bytes: Uint8Array): Fields {
    const id = `file-${this.files.size + 1}`;
    this.files.set(id, bytes);
    return { file_id: id, file_unique_id: `unique-${id}`, file_size: bytes.length };
  }

  textsTo(chatId: number | string): string[] {
    return this.shown.items.filter(({ place }) => place.id === String(chatId)).map(({ text }) => text);
  }
}
