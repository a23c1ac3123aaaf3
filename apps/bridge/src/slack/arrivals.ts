// Turns Slack's events into what the bridge's core takes.
import { DAY } from '@kith/contracts';
import type { Address, Arrival, Incoming, Press, ThreadStart } from '../platform.ts';
import { Recent } from '../recent.ts';
import { isRefusal } from '../retries.ts';
import { type Call, type SlackApi, unless } from './api.ts';
import { describe, toAttachment } from './attachments.ts';
import type { Directory, Member } from './directory.ts';
import { emojiNamed } from './emoji.ts';
import { literalMessage, toPlainText } from './markup.ts';
import { RETRIES_MS, readMessage, type SlackMessage, threadOf, timeOf } from './messages.ts';

export interface MessageEvent extends SlackMessage {
  type: 'message';
  channel: string;
  channel_type?: string;
  deleted_ts?: string;
  message?: SlackMessage;
  previous_message?: SlackMessage;
}

export interface ReactionEvent {
  type: 'reaction_added' | 'reaction_removed';
  user: string;
  reaction: string;
  item: { channel?: string; ts: string };
}

export interface BlockActions {
  type: string;
  user: { id: string };
  channel?: { id: string };
  message?: SlackMessage;
  actions?: { action_id: string; value?: string }[];
}

/** The subtypes that a person writes. The others are notices, such as that someone joined. */
const WRITTEN = [undefined, 'file_share', 'thread_broadcast', 'me_message'];

export class Arrivals {
  /** The thread of each recent message, or null, since the event of a reaction does not name it. */
  readonly #threads = new Recent<string | null>(DAY);
  /** The time of each recent message's latest edit, since Slack may retry an older one after the history was read. */
  readonly #edits = new Recent<string>(RETRIES_MS);

  constructor(
    private readonly api: SlackApi,
    private readonly directory: Directory,
    private readonly call: Call,
  ) {}

  async ofMessageEvent(event: MessageEvent): Promise<Arrival | undefined> {
    const { channel, message, previous_message: before, subtype } = event;
    if (subtype === 'message_deleted') return this.#deletion(channel, { ...before, ts: event.deleted_ts ?? '' });
    if (subtype !== 'message_changed' || !message) return this.ofMessage(channel, event);
    // A message that has replies is not removed, but changed into a tombstone.
    if (message.subtype === 'tombstone')
      return before?.subtype === 'tombstone' ? undefined : this.#deletion(channel, message);
    // An unfurled link and a new reply change a message too, but not its text.
    return message.edited && message.text !== before?.text ? this.ofEdit(channel, message) : undefined;
  }

  async ofMessage(channel: string, message: SlackMessage): Promise<Incoming | undefined> {
    this.#threads.set(`${channel} ${message.ts}`, threadOf(message) ?? null);
    const author = await this.#author(message);
    if (!author) return undefined;
    const forwarded: NonNullable<Incoming['forwarded']> = [];
    for (const { is_share, is_msg_unfurl, author_name, text, files = [] } of message.attachments ?? []) {
      if (!is_share && !is_msg_unfurl) continue;
      const lines = [(await this.#plain(text)).text, ...files.map((file) => `[${describe(file).description}]`)];
      forwarded.push({ from: author_name, text: lines.filter(Boolean).join('\n') || '[a message that has no text]' });
    }
    const attachments = await Promise.all(
      (message.files ?? []).map(async (file) => ({
        ...(await toAttachment(this.call, file, this.api.settings)),
        ...(file.user && file.user !== author.id && { forwarded: true }),
      })),
    );
    return {
      type: 'message',
      address: await this.#address(channel, threadOf(message)),
      messageId: message.ts,
      at: timeOf(message.ts),
      user: { id: author.id, name: author.name },
      ...(await this.#plain(message.text)),
      forwarded: forwarded.length > 0 ? forwarded : undefined,
      attachments,
      title: (await this.directory.conversation(this.call, channel)).name,
      metadata: { slack: { channel, ts: message.ts } },
    };
  }

  async ofEdit(channel: string, message: SlackMessage): Promise<Arrival | undefined> {
    const [key, editedAt] = [`${channel} ${message.ts}`, message.edited?.ts ?? ''];
    if (editedAt < (this.#edits.get(key) ?? '')) return undefined;
    this.#edits.set(key, editedAt);
    const author = await this.#author(message);
    if (!author) return undefined;
    const address = await this.#address(channel, threadOf(message));
    const { text } = await this.#plain(message.text);
    return { type: 'edit', address, messageId: message.ts, userId: author.id, text };
  }

  async ofReaction(channel: string, { type, user, reaction, item }: ReactionEvent): Promise<Arrival | undefined> {
    if ((await this.directory.member(this.call, user)).isBot) return undefined;
    const emoji = emojiNamed(reaction);
    if (!emoji) {
      this.api.log.debug({}, 'A reaction with a custom emoji was left out');
      return undefined;
    }
    let thread = this.#threads.get(`${channel} ${item.ts}`);
    if (thread === undefined) {
      const message = await readMessage(this.call, channel, item.ts).catch(unless('thread_not_found'));
      if (!message) return undefined;
      thread = threadOf(message) ?? null;
      this.#threads.set(`${channel} ${item.ts}`, thread);
    }
    const address = await this.#address(channel, thread ?? undefined);
    return { type: 'reaction', address, messageId: item.ts, userId: user, emoji, removed: type === 'reaction_removed' };
  }

  async ofPress(channel: string, { user, message, actions }: BlockActions): Promise<Press | undefined> {
    const [action] = actions ?? [];
    if (!message || !action?.value || !['approve', 'deny'].includes(action.action_id)) return undefined;
    const thread_ts = threadOf(message);
    return {
      type: 'press',
      address: await this.#address(channel, thread_ts),
      messageId: message.ts,
      user: { id: user.id, name: (await this.directory.member(this.call, user.id)).name },
      callId: action.value,
      approve: action.action_id === 'approve',
      answer: async (text) => {
        const content = { ...literalMessage(text), channel, user: user.id, thread_ts };
        await this.api.once(({ chat }) => chat.postEphemeral(content));
      },
    };
  }

  async threadStart(channel: string, ts: string): Promise<ThreadStart | undefined> {
    const message = await readMessage(this.call, channel, ts).catch(unless('thread_not_found'));
    if (!message || message.subtype === 'tombstone') return undefined;
    const member = message.user ? await this.directory.member(this.call, message.user) : undefined;
    return {
      messageId: ts,
      at: timeOf(ts),
      name: message.username ?? member?.name ?? 'An app',
      userId: (await this.#author(message))?.id,
      text: (await this.#plain(message.text)).text,
    };
  }

  async #deletion(channel: string, message: SlackMessage): Promise<Arrival | undefined> {
    if (message.bot_id) return undefined;
    return { type: 'delete', address: await this.#address(channel, threadOf(message)), messageId: message.ts };
  }

  /** Gives nothing for what a bot or Slack itself wrote. */
  async #author({ user, bot_id, subtype }: SlackMessage): Promise<Member | undefined> {
    if (!user || bot_id || !WRITTEN.includes(subtype)) return undefined;
    const member = await this.directory.member(this.call, user);
    return member.isBot ? undefined : member;
  }

  async #address(channel: string, threadId: string | undefined): Promise<Address> {
    const { user } = await this.directory.conversation(this.call, channel);
    return user ? { kind: 'direct', userId: user, threadId } : { kind: 'group', channelId: channel, threadId };
  }

  #plain(text = ''): Promise<{ text: string; mentions: string[] }> {
    return toPlainText(text, async (reference) => {
      const id = reference.slice(1);
      try {
        const isUser = reference.startsWith('@');
        return (await (isUser ? this.directory.member(this.call, id) : this.directory.conversation(this.call, id)))
          .name;
      } catch (error) {
        if (isRefusal(error)) return undefined;
        throw error;
      }
    });
  }
}
