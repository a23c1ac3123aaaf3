// What Discord knows of one bot: its guild, its channels and their messages.
import { randomBytes } from 'node:crypto';
import { Raw } from '../../http.ts';
import { Inbox } from '../../inbox.ts';
import type { BotAct, ChatPlace, ImitatedBot, ShownMessage } from '../imitation.ts';
import { Gateway } from './gateway.ts';
import {
  type Channel,
  type Chat,
  type Message,
  OBFUSCATED,
  refuse,
  type Sent,
  snowflake,
  type User,
  type Webhook,
} from './objects.ts';

type Permission = 'manageWebhooks' | 'sendMessages' | 'attachFiles' | 'sendVoiceMessages' | 'readMessageHistory';

export class BotState {
  readonly user: User = { id: snowflake(), username: 'kith_bot', global_name: null, bot: true };
  /** An old application's id differs from that of its bot. */
  readonly applicationId = snowflake();
  readonly token = `${btoa(this.user.id).replaceAll('=', '')}.G4kith.${randomBytes(28).toString('base64url')}`;
  readonly secrets = [this.token];
  readonly guildId = snowflake();
  readonly roles = [
    { id: snowflake(), name: 'Kith', managed: true, tags: { bot_id: this.user.id } },
    { id: snowflake(), name: 'Moderators', managed: false },
  ];
  readonly shown = new Inbox<ShownMessage>();
  readonly acts = new Inbox<BotAct>();
  /** The method and the path of each request. */
  readonly requests = new Inbox<string>();
  readonly users = new Map<string, User>();
  readonly nicknames = new Map<string, string>();
  readonly chats = new Map<string, Chat>();
  readonly sent = new Map<string, Sent>();
  readonly nonces = new Map<string, Message>();
  readonly webhooks = new Map<string, Webhook>();
  readonly interactions = new Map<
    string,
    { id: string; userId: string; deadline: AbortSignal; acknowledged: boolean }
  >();
  /** What the CDN answers for each path. */
  readonly files = new Map<string, Raw>();
  /** The permissions that the bot lacks in its guild. */
  readonly denied = new Set<Permission>();
  /** The words that the guild's AutoMod blocks. */
  readonly blockedWords: string[] = [];
  revoked = false;
  /** Until this time, the bot is over its global rate limit. */
  limitedUntil = 0;
  onSend: ImitatedBot['onSend'] = (accept) => accept();

  readonly gateway = new Gateway({
    accepts: (token) => token === this.token && !this.revoked,
    describe: () => ({
      ready: { user: this.user, application: { id: this.applicationId, flags: 0 } },
      guilds: [{ id: this.guildId, roles: this.roles, channels: this.channels(), threads: this.activeThreads() }],
    }),
  });

  constructor(readonly origin: () => string) {}

  /** The gateway gives a channel that the bot cannot view without its details, and the HTTP API leaves it out. */
  channels(): Channel[] {
    const hidden = { name: '___hidden___', flags: OBFUSCATED, last_message_id: null };
    return [...this.chats.values()]
      .map(({ channel, shut }) => (shut ? { ...channel, ...hidden } : channel))
      .filter((one) => one.guild_id && !one.thread_metadata);
  }

  activeThreads(): Channel[] {
    return [...this.chats.values()]
      .map(({ channel }) => channel)
      .filter((one) => one.thread_metadata?.archived === false && !this.chats.get(one.parent_id ?? '')?.shut);
  }

  addChat(channel: Omit<Channel, 'last_message_id'>, place: ChatPlace): Chat {
    const chat = { channel: { ...channel, last_message_id: null }, place, messages: [], shut: false, limitedUntil: 0 };
    this.chats.set(channel.id, chat);
    if (channel.guild_id) this.gateway.dispatch(place.threadId ? 'THREAD_CREATE' : 'CHANNEL_CREATE', chat.channel);
    return chat;
  }

  chatAt({ id, threadId }: ChatPlace): Chat {
    const chat = [...this.chats.values()].find(({ place }) => place.id === id && place.threadId === threadId);
    if (!chat) throw new Error(`Discord has no place with the id ${threadId ?? id}`);
    return chat;
  }

  /** Gives a channel as the bot's requests reach it. */
  open(channelId: string): Chat {
    const chat = this.chats.get(channelId) ?? refuse(10003);
    const parent = this.chats.get(chat.channel.parent_id ?? '');
    return chat.channel.guild_id && (chat.shut || parent?.shut) ? refuse(50001) : chat;
  }

  need(permission: Permission, { channel }: Chat): void {
    if (channel.guild_id && this.denied.has(permission)) refuse(50013);
  }

  locate(messageId: string): { chat: Chat; message: Message } {
    for (const chat of this.chats.values()) {
      const message = chat.messages.find(({ id }) => id === messageId);
      if (message) return { chat, message };
    }
    throw new Error(`Discord has no message with the id ${messageId}`);
  }

  post(chat: Chat, author: User, fields: Partial<Message>): Message {
    const message: Message = {
      id: snowflake(),
      channel_id: chat.channel.id,
      type: 0,
      author,
      content: '',
      timestamp: new Date().toISOString(),
      edited_timestamp: null,
      flags: 0,
      mentions: [],
      mention_roles: [],
      attachments: [],
      embeds: [],
      components: [],
      ...fields,
    };
    chat.messages.push(message);
    chat.channel.last_message_id = message.id;
    if (chat.channel.thread_metadata) chat.channel.thread_metadata.archived = false;
    this.announce('MESSAGE_CREATE', chat, message);
    return message;
  }

  /** Only the gateway's copy of a message has its guild and its members. */
  announce(type: string, { channel: { guild_id } }: Chat, message: Message): void {
    const member = (user: User): object => ({ nick: this.nicknames.get(user.id) ?? null, roles: [] });
    const mentions = message.mentions.map((user) => ({ ...user, member: member(user) }));
    this.gateway.dispatch(type, {
      ...message,
      ...(guild_id && { guild_id, member: member(message.author), mentions }),
    });
  }

  remove(chat: Chat, ids: string[]): void {
    chat.messages = chat.messages.filter(({ id }) => !ids.includes(id));
    for (const id of ids) Object.assign(this.sent.get(id)?.shown ?? {}, { deleted: true });
    const where = { channel_id: chat.channel.id, guild_id: chat.channel.guild_id };
    if (ids.length > 1) this.gateway.dispatch('MESSAGE_DELETE_BULK', { ...where, ids });
    else this.gateway.dispatch('MESSAGE_DELETE', { ...where, id: ids[0] });
  }

  /** Puts a file on the CDN, and gives its attachment. */
  attach(chat: Chat, filename: string, type: string, bytes: Uint8Array): object {
    const id = snowflake();
    const path = `/attachments/${chat.channel.id}/${id}/${encodeURIComponent(filename)}`;
    this.files.set(path, new Raw(200, bytes, { 'content-type': type }));
    return { id, filename, content_type: type, size: bytes.length, url: `${this.origin()}${path}?ex=0&is=0&hm=0` };
  }

  addWebhook(channelId: string, fields: Pick<Webhook, 'name' | 'application_id' | 'picture'>): Webhook {
    const token = randomBytes(51).toString('base64url');
    const webhook: Webhook = { id: snowflake(), type: 1, channel_id: channelId, token, ...fields };
    this.secrets.push(token);
    this.webhooks.set(webhook.id, webhook);
    return webhook;
  }
}
