// What Slack knows of one workspace with one app installed in it.
import { randomBytes } from 'node:crypto';
import { Inbox } from '../../inbox.ts';
import type { BotAct, ChatPlace, ShownMessage } from '../imitation.ts';
import { AppSockets } from './socket-mode.ts';

export type Fields = Record<string, unknown>;
export type ConversationType = 'im' | 'mpim' | 'channel' | 'group';

export interface Conversation {
  id: string;
  type: ConversationType;
  name: string;
  /** The other side of an `im`. */
  user?: string;
  /** The error with which Slack refuses the app's messages there. */
  refusal?: string;
  /** Until when, by `performance.now()`, the app's messages there are rate limited. */
  limitedUntil: number;
  messages: Stored[];
}

export interface Stored {
  conversation: Conversation;
  /** The message as the Web API returns it. */
  body: Fields & { ts: string; thread_ts?: string | undefined };
  reactions: Map<string, Set<string>>;
  /** Set on the app's own messages, with the buttons that they first had. */
  shown?: ShownMessage;
  buttons?: Fields[];
}

export interface StoredFile {
  body: Fields & { id: string };
  bytes?: Uint8Array | undefined;
  completed: boolean;
  sharedIn?: Stored;
}

/** An answer of the Web API with `ok: false`. */
export class Refusal extends Error {}

/** The prefix of the scopes that each type of conversation needs, and the suffix of its message event. */
export const FAMILY = { im: 'im', mpim: 'mpim', channel: 'channels', group: 'groups' } as const;

export const newId = (prefix: string): string => prefix + randomBytes(5).toString('hex').toUpperCase();

export class Workspace {
  readonly teamId = newId('T');
  readonly appId = newId('A');
  readonly botId = newId('B');
  readonly botUserId = newId('U');
  readonly botToken = `xoxb-${randomBytes(16).toString('hex')}`;
  readonly appToken = `xapp-1-${this.appId}-${randomBytes(16).toString('hex')}`;
  revoked = false;
  readonly users = new Map([[this.botUserId, { name: 'Kith', bot: true }]]);
  readonly conversations = new Map<string, Conversation>();
  readonly messages = new Map<string, Stored>();
  readonly files = new Map<string, StoredFile>();
  readonly shown = new Inbox<ShownMessage>();
  readonly acts = new Inbox<BotAct>();
  readonly sockets = new AppSockets(this.appId);
  /** The most items in a page. Slack may give fewer than `limit`. */
  pageSize = 999;
  /** Runs before an uploaded file shows in its channel, which is some time after the upload is complete. */
  scan: () => Promise<void> = async () => {};
  readonly #places = new Map<string, ChatPlace>();
  #microseconds = 0;

  /** Without a manifest, the app has every scope and event. */
  constructor(
    readonly origin: string,
    readonly manifest?: { scopes: string[]; events: string[] },
  ) {}

  hasScope(scope: string): boolean {
    return this.manifest?.scopes.includes(scope) ?? true;
  }

  nextTs(): string {
    this.#microseconds = Math.max(this.#microseconds + 1, Date.now() * 1000);
    return String(this.#microseconds).replace(/\d{6}$/, '.$&');
  }

  addConversation(type: ConversationType, name: string, user?: string): Conversation {
    const id = newId(type === 'im' ? 'D' : 'C');
    const conversation = { id, type, name, ...(user && { user }), limitedUntil: 0, messages: [] };
    this.conversations.set(id, conversation);
    return conversation;
  }

  /** Finds a conversation by its id, or the direct one by its user's. */
  conversation(id: string): Conversation {
    const found = this.conversations.get(id) ?? [...this.conversations.values()].find(({ user }) => user === id);
    if (found) return found;
    if (!this.users.has(id)) throw new Refusal('channel_not_found');
    return this.addConversation('im', '', id);
  }

  place(conversation: Conversation, threadId?: string): ChatPlace {
    const key = `${conversation.id} ${threadId}`;
    const place = this.#places.get(key) ?? { id: conversation.user ?? conversation.id, ...(threadId && { threadId }) };
    this.#places.set(key, place);
    return place;
  }

  placeOf({ conversation, body }: Stored): ChatPlace {
    return this.place(conversation, body.thread_ts === body.ts ? undefined : body.thread_ts);
  }

  post(conversation: Conversation, fields: Fields, threadTs?: string): Stored {
    const parent = threadTs === undefined ? undefined : this.messages.get(threadTs);
    const body = { type: 'message', ...fields, ts: this.nextTs(), thread_ts: parent?.body.ts };
    const message: Stored = { conversation, body, reactions: new Map() };
    if (parent) {
      const count = Number(parent.body.reply_count ?? 0) + 1;
      Object.assign(parent.body, { thread_ts: parent.body.ts, reply_count: count, latest_reply: body.ts });
    }
    conversation.messages.push(message);
    this.messages.set(body.ts, message);
    this.#announce(conversation, body, fields.client_msg_id ? body.ts : undefined);
    if (conversation.type !== 'im' && String(fields.text).includes(`<@${this.botUserId}>`))
      this.emit('app_mention', { ...body, type: 'app_mention', channel: conversation.id, event_ts: body.ts });
    return message;
  }

  change(message: Stored, fields: Fields): void {
    const previous_message = message.body;
    message.body = { ...previous_message, ...fields };
    const event = { subtype: 'message_changed', hidden: true, message: message.body, previous_message };
    this.#announce(message.conversation, { ...event, ts: this.nextTs() });
  }

  /** Deletes a message. One that has replies stays as a tombstone. */
  remove(message: Stored): void {
    const { conversation, body } = message;
    if (body.reply_count) {
      this.change(message, { subtype: 'tombstone', user: 'USLACKBOT', text: 'This message was deleted.' });
      return;
    }
    conversation.messages.splice(conversation.messages.indexOf(message), 1);
    const event = { subtype: 'message_deleted', hidden: true, deleted_ts: body.ts, previous_message: body };
    this.#announce(conversation, { ...event, ts: this.nextTs() });
  }

  react(message: Stored, user: string, reaction: string, removed: boolean): void {
    const users = message.reactions.get(reaction) ?? new Set();
    message.reactions.set(reaction, users);
    if (removed) users.delete(user);
    else users.add(user);
    const type = removed ? 'reaction_removed' : 'reaction_added';
    const item = { type: 'message', channel: message.conversation.id, ts: message.body.ts };
    this.emit(type, { type, user, reaction, item, item_user: message.body.user, event_ts: this.nextTs() });
  }

  /** Sends an event of the Events API, if the app subscribes to it. */
  emit(subscription: string, event: Fields, messageId?: string): void {
    if (this.manifest && !this.manifest.events.includes(subscription)) return;
    const wrapper = { type: 'event_callback', team_id: this.teamId, api_app_id: this.appId, event_id: newId('Ev') };
    this.sockets.sendEvent({ ...wrapper, event: structuredClone(event) }, messageId);
  }

  #announce({ id, type }: Conversation, fields: Fields & { ts: string }, messageId?: string): void {
    const event = { type: 'message', ...fields, channel: id, channel_type: type, event_ts: fields.ts };
    this.emit(`message.${FAMILY[type]}`, event, messageId);
  }
}
