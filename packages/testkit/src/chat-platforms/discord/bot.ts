// What people do on Discord, around one bot.
import { randomBytes } from 'node:crypto';
import { Inbox } from '../../inbox.ts';
import { patientTimeout } from '../../timeout.ts';
import type { ChatPlace, ChatUser, ImitatedBot, Written } from '../imitation.ts';
import { CHANNEL, FLAG, type Message, snowflake, type User } from './objects.ts';
import { BotState } from './state.ts';

const INTERACTION_MS = 3000;

export class ImitatedDiscordBot extends BotState implements ImitatedBot {
  readonly acknowledged = new Inbox<string>();
  readonly connections = this.gateway.connections;

  get settings(): { token: string; apiUrl: string } {
    return { token: this.token, apiUrl: `${this.origin()}/api` };
  }

  addUser(name: string): ChatUser {
    const id = snowflake();
    this.users.set(id, { id, username: `user${this.users.size}`, global_name: name });
    this.addChat({ id: snowflake(), type: CHANNEL.direct, recipients: [this.#user({ id, name })] }, { id });
    return { id, name };
  }

  directChat(user: ChatUser): ChatPlace {
    return this.chatAt({ id: user.id }).place;
  }

  addGroup(name: string, kind: 'text' | 'forum' = 'text'): ChatPlace {
    const id = snowflake();
    return this.addChat({ id, type: CHANNEL[kind], name, guild_id: this.guildId }, { id }).place;
  }

  /** A thread has the id of the message that it starts from. */
  addThread(group: ChatPlace, messageId: string): ChatPlace {
    const known = this.chats.get(messageId);
    if (known) return known.place;
    const { message } = this.locate(messageId);
    const place = this.#openThread(group, messageId, message.content.slice(0, 40) || 'Thread');
    const reference = { message_id: messageId, channel_id: group.id, guild_id: this.guildId };
    this.post(this.chatAt(place), message.author, { type: 21, message_reference: reference });
    return place;
  }

  /** A forum post is a thread whose first message has the thread's id. */
  addPost(user: ChatUser, forum: ChatPlace, title: string, text: string): ChatPlace {
    const id = snowflake();
    const place = this.#openThread(forum, id, title);
    this.write(user, place, text, { id });
    return place;
  }

  /** `fields` are set on the message as they are, for what only Discord has. */
  write(user: ChatUser, place: ChatPlace, content: string | Written, fields: Partial<Message> = {}): string {
    const written = typeof content === 'string' ? { text: content } : content;
    const chat = this.chatAt(place);
    const words = [
      written.mentionsBot && `<@${this.user.id}>`,
      written.text,
      ...(written.mentions ?? []).map(({ id }) => `<@${id}>`),
    ];
    const message: Partial<Message> = this.#parse(words.filter(Boolean).join(' '));
    const where = { channel_id: chat.channel.id, guild_id: chat.channel.guild_id };
    if (written.replyTo) {
      const original = chat.messages.find(({ id }) => id === written.replyTo) ?? null;
      message.type = 19;
      message.message_reference = { ...where, type: 0, message_id: written.replyTo };
      message.referenced_message = original;
      // A reply pings its original's author unless the user turns that off, and a webhook cannot be pinged.
      if (original && !original.webhook_id) message.mentions = [...(message.mentions ?? []), original.author];
    }
    if (written.photo) message.attachments = [this.attach(chat, 'image.png', 'image/png', written.photo)];
    if (written.voice) {
      const file = this.attach(chat, 'voice-message.ogg', 'audio/ogg', written.voice);
      message.attachments = [{ ...file, duration_secs: 3, waveform: 'AAAA' }];
      message.flags = FLAG.voice;
    }
    if (written.forwarded) {
      const { attachments = [], flags = 0 } = message;
      Object.assign(message, { attachments: [], flags: FLAG.snapshot });
      message.message_reference = { ...where, type: 1, message_id: snowflake() };
      // A snapshot does not say who wrote it.
      message.message_snapshots = [
        { message: { ...this.#parse(written.forwarded.text), attachments, flags, embeds: [] } },
      ];
    }
    return this.post(chat, this.#user(user), { ...message, ...fields }).id;
  }

  edit(messageId: string, text: string): void {
    this.update(messageId, { ...this.#parse(text), edited_timestamp: new Date().toISOString() });
  }

  /** Changes a message as Discord itself does, such as when it unfurls a link. */
  update(messageId: string, fields: Partial<Message>): void {
    const { chat, message } = this.locate(messageId);
    this.announce('MESSAGE_UPDATE', chat, Object.assign(message, fields));
  }

  delete(messageId: string, ...more: string[]): void {
    this.remove(this.locate(messageId).chat, [messageId, ...more]);
  }

  react(user: ChatUser, messageId: string, emoji: string, options?: { removed: boolean }): void {
    const { channel } = this.locate(messageId).chat;
    const [, name = emoji, id = null] = /^<a?:(\w+):(\d+)>$/.exec(emoji) ?? [];
    this.gateway.dispatch(options?.removed ? 'MESSAGE_REACTION_REMOVE' : 'MESSAGE_REACTION_ADD', {
      user_id: user.id,
      channel_id: channel.id,
      message_id: messageId,
      guild_id: channel.guild_id,
      emoji: { id, name },
      ...(channel.guild_id && !options?.removed && { member: { user: this.#user(user) } }),
    });
  }

  press(user: ChatUser, messageId: string, button: number): void {
    const { chat, message } = this.locate(messageId);
    const { guild_id } = chat.channel;
    const [id, token] = [snowflake(), randomBytes(60).toString('base64url')];
    this.secrets.push(token);
    this.interactions.set(token, {
      id,
      userId: user.id,
      deadline: patientTimeout(INTERACTION_MS),
      acknowledged: false,
    });
    this.gateway.dispatch('INTERACTION_CREATE', {
      id,
      token,
      type: 3,
      application_id: this.applicationId,
      channel: chat.channel,
      channel_id: chat.channel.id,
      message,
      data: { component_type: 2, custom_id: this.sent.get(messageId)?.customIds[button] },
      ...(guild_id ? { guild_id, member: { user: this.#user(user), nick: null } } : { user: this.#user(user) }),
    });
  }

  shutOut(place: ChatPlace): void {
    this.chatAt(place).shut = true;
    for (const { id, channel_id } of this.webhooks.values()) {
      if (channel_id === (place.threadId ?? place.id)) this.webhooks.delete(id);
    }
  }

  loseFiles(): void {
    this.files.clear();
  }

  revoke(): void {
    this.revoked = true;
    this.gateway.close(4004);
  }

  disconnect(): void {
    this.gateway.close();
  }

  limit(place: ChatPlace, seconds: number): void {
    this.chatAt(place).limitedUntil = Date.now() + seconds * 1000;
  }

  #openThread(parent: ChatPlace, id: string, name: string): ChatPlace {
    const thread = { id, type: CHANNEL.thread, name, guild_id: this.guildId, parent_id: parent.id };
    const place = { id: parent.id, threadId: id };
    return this.addChat({ ...thread, thread_metadata: { archived: false, locked: false } }, place).place;
  }

  #parse(content: string): Pick<Message, 'content' | 'mentions' | 'mention_roles'> {
    return {
      content,
      mentions: [this.user, ...this.users.values()].filter(({ id }) => new RegExp(`<@!?${id}>`).test(content)),
      mention_roles: this.roles.map(({ id }) => id).filter((id) => content.includes(`<@&${id}>`)),
    };
  }

  #user({ id, name }: ChatUser): User {
    return this.users.get(id) ?? { id, username: name, global_name: null };
  }
}
