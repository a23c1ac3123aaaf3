import type { ChatPlace, ChatUser, ImitatedBot, Written } from '../imitation.ts';
import { botError, type Fields, unixTime } from './answers.ts';
import { Chats, userOf } from './chats.ts';

/** One bot on the local server, with what people can do to it. */
export class FakeBot extends Chats implements ImitatedBot {
  revoked = false;
  #nextId = 700_001;

  constructor(
    token: string,
    readonly origin: () => string,
  ) {
    super(token);
  }

  get settings(): { token: string; apiUrl: string } {
    return { token: this.token, apiUrl: this.origin() };
  }

  get secrets(): string[] {
    return this.token.split(':').slice(1);
  }

  /** No two bots share a user's or a group's id, so tests that run side by side can tell theirs by it. */
  #newId(): number {
    return this.me.id * 1_000_000 + this.#nextId++;
  }

  /** Makes a user who has started the bot, and has no username. */
  addUser(name: string): ChatUser {
    const user = { id: String(this.#newId()), name };
    this.directChat(user);
    return user;
  }

  directChat({ id, name }: ChatUser): ChatPlace {
    this.chats.set(id, { id: Number(id), type: 'private', first_name: name });
    return this.placeOf(id);
  }

  addGroup(title: string, type: 'group' | 'supergroup' = 'supergroup'): ChatPlace {
    const id = -(type === 'group' ? 0 : 1e12) - this.#newId();
    this.chats.set(String(id), { id, type, title });
    return this.placeOf(String(id));
  }

  /** Opens a topic, in a group or a private chat. A topic does not start from a message, so it only takes its name. */
  addThread(within: ChatPlace, messageId: string): ChatPlace {
    const name = String(this.messages.get(messageId)?.message.text ?? 'A topic').slice(0, 128);
    const id = String(this.nextMessageId);
    const place = this.placeOf(within.id, id);
    const from = userOf({ id: '99', name: 'Owner' });
    const { message } = this.store(place, { from, forum_topic_created: { name, icon_color: 7322096 } });
    if (message.chat.type === 'supergroup') message.chat.is_forum = true;
    this.topics.set(id, message);
    this.push({ message });
    return place;
  }

  /** Turns a group into a supergroup, which has another id. */
  migrate(group: ChatPlace, by: ChatUser): ChatPlace {
    const next = this.addGroup(this.chats.get(group.id)?.title ?? '');
    this.migrated.set(group.id, Number(next.id));
    this.post(by, group, { migrate_to_chat_id: Number(next.id) });
    this.post(by, next, { migrate_from_chat_id: Number(group.id) });
    return next;
  }

  /** Sends a message that has these fields of the Bot API, and gives its id. */
  post(user: ChatUser, place: ChatPlace, fields: Fields, replyTo?: string): string {
    const { message } = this.store(place, { from: userOf(user), ...fields }, replyTo);
    const isForBot =
      new RegExp(`^/\\w+@${this.me.username}\\b`).test(String(fields.text)) || (replyTo && this.kept(replyTo).shown);
    const isHidden = this.privacyMode && !this.isAdmin && message.chat.type !== 'private' && !isForBot;
    if (!isHidden) this.push({ message });
    return String(message.message_id);
  }

  write(user: ChatUser, place: ChatPlace, content: string | Written): string;
  /** A user who is known by a number writes in their private chat. `content` is a text, or fields of the Bot API. */
  write(userId: number, content: string | object): number;
  write(user: ChatUser | number, second: ChatPlace | string | object, content: string | Written = ''): string | number {
    if (typeof user !== 'number') {
      const written = typeof content === 'string' ? { text: content } : content;
      return this.post(user, second as ChatPlace, this.#fieldsOf(written), written.replyTo);
    }
    const known = { id: String(user), name: `User ${user}` };
    const fields = typeof second === 'string' ? this.#fieldsOf({ text: second }) : { ...second };
    return Number(this.post(known, this.directChat(known), fields));
  }

  #fieldsOf({ text: own = '', mentionsBot, mentions = [], photo, voice, forwarded }: Written): Fields {
    let text = forwarded?.text ?? [mentionsBot && `@${this.me.username}`, own].filter(Boolean).join(' ');
    const entities: Fields[] = [...text.matchAll(/(?<!\S)(?:@\w+|\/\w+(?:@\w+)?)/g)].map(({ 0: found, index }) => ({
      type: found.startsWith('@') ? 'mention' : 'bot_command',
      offset: index,
      length: found.length,
    }));
    for (const user of mentions) {
      entities.push({ type: 'text_mention', offset: text.length + 1, length: user.name.length, user: userOf(user) });
      text += ` ${user.name}`;
    }
    const sizes = photo && [this.addFile(photo.subarray(0, 8)), this.addFile(photo)];
    const [textField, entitiesField] = photo || voice ? ['caption', 'caption_entities'] : ['text', 'entities'];
    return {
      [textField]: text || undefined,
      [entitiesField]: entities.length > 0 ? entities : undefined,
      photo: sizes?.map((size, at) => ({ ...size, width: at ? 1280 : 90, height: at ? 960 : 68 })),
      voice: voice && { ...this.addFile(voice), duration: 3, mime_type: 'audio/ogg' },
      forward_origin: forwarded && { type: 'hidden_user', date: unixTime() - 60, sender_user_name: forwarded.from },
    };
  }

  edit(messageId: string, text: string): void {
    const { message } = this.kept(messageId);
    const { entities } = this.#fieldsOf({ text });
    const change = message.text === undefined ? { caption: text, caption_entities: entities } : { text, entities };
    this.push({ edited_message: Object.assign(message, change, { edit_date: unixTime() }) });
  }

  delete(): void {
    throw new Error('Telegram does not tell a bot that a message was deleted.');
  }

  /** Sets a user's one reaction. Its update names no topic, and its emoji has no variation selector. */
  react(user: ChatUser, messageId: string, emoji: string, options?: { removed: boolean }): void {
    const { message, reactions } = this.kept(messageId);
    const list = (): Fields[] => (reactions.has(user.id) ? [{ type: 'emoji', emoji: reactions.get(user.id) }] : []);
    const before = list();
    if (options?.removed) reactions.delete(user.id);
    else reactions.set(user.id, emoji.replaceAll('\ufe0f', ''));
    const { chat, message_id } = message;
    const change = { user: userOf(user), date: unixTime(), old_reaction: before, new_reaction: list() };
    if (this.isAdmin || chat.type === 'private') this.push({ message_reaction: { chat, message_id, ...change } });
  }

  press(user: ChatUser, messageId: string, button: number): void {
    const { message, buttonData } = this.kept(messageId);
    const id = String(this.#nextId++);
    this.presses.set(id, user.id);
    this.push({ callback_query: { id, from: userOf(user), message, chat_instance: '1', data: buttonData?.[button] } });
  }

  shutOut({ id }: ChatPlace): void {
    this.blockedBy.add(Number(id));
    const chat = this.chats.get(id);
    const from = userOf({ id: chat?.type === 'private' ? id : '99', name: chat?.first_name ?? 'Owner' });
    const [before, after] = ['member', 'kicked'].map((status) => ({ status, user: this.me }));
    this.push({ my_chat_member: { chat, from, date: unixTime(), old_chat_member: before, new_chat_member: after } });
  }

  block(userId: number): void {
    this.shutOut({ id: String(userId) });
  }

  loseFiles(): void {
    this.files.clear();
  }

  revoke(): void {
    this.revoked = true;
    this.endPoll(botError(401, 'Unauthorized'));
  }

  limit({ id }: ChatPlace, seconds: number): void {
    this.limitedUntil.set(id, performance.now() + seconds * 1000);
  }
}
