// Reads the messages that were written while a shard had no session.
import type { APIChannel, APIMessage } from '@discordjs/core';
import type { DiscordBot } from '@kith/contracts';
import type { Address, Intake } from '../platform.ts';
import type { Channel } from './directory.ts';
import { messagesSince } from './history.ts';
import { isFromPerson, type Message, type Reading, toIncoming } from './incoming.ts';
import { timeOf } from './snowflake.ts';

/** How many guilds or direct chats are read at once. Replies need the rest of the bot's 50 requests a second. */
const AT_ONCE = 3;

/** What was given to the intake from one channel. */
export interface Handed {
  /** It resolves once the intake has settled them all. */
  taken: Promise<void>;
  /** The messages' ids. The newest of them may come from the gateway too. */
  ids: Set<string>;
}

/** The backlog of one session. Each channel is read once, by the sweep or ahead of its first live event. */
export class Backlog {
  readonly #reads = new Map<string, Promise<Handed>>();
  readonly #members = new Map<string, Message['member']>();
  #swept = false;

  constructor(
    private readonly reading: Reading,
    private readonly intake: Intake,
    private readonly groups: DiscordBot['groups'],
    private readonly missed: { since: number; chats: Address[] },
  ) {}

  /** Reads the guilds, and the known direct chats if they are this shard's. It gives the promises of `take`. */
  async sweep(guildIds: string[], hasDirectChats: boolean): Promise<Promise<void>[]> {
    const direct = this.missed.chats.filter(({ kind }) => hasDirectChats && kind === 'direct');
    const jobs = [
      ...(this.groups === false ? [] : guildIds).map((id) => () => this.#sweepGuild(id)),
      ...direct.map((address) => () => this.#sweepDirect(address)),
    ].values();
    const work = async (): Promise<void> => {
      for (const job of jobs) await job();
    };
    await Promise.all(Array.from({ length: AT_ONCE }, work));
    this.#swept = true;
    return (await Promise.all(this.#reads.values())).map(({ taken }) => taken);
  }

  /** A bot cannot list its direct chats, so the sweep misses a stranger's. That one is read when they write again. */
  before(channel: Channel): Promise<Handed> | undefined {
    return this.#swept && channel.guildId ? this.#reads.get(channel.id) : this.#readOnce(channel);
  }

  async #sweepDirect(address: Address): Promise<void> {
    const { requests, directory, signal } = this.reading;
    const id = await requests.read(() => directory.channelId(address, signal), signal);
    if (id) await this.#readOnce({ id, address });
  }

  async #sweepGuild(guildId: string): Promise<void> {
    const { requests, directory, signal } = this.reading;
    const channels = await requests.read((api, options) => api.guilds.getChannels(guildId, options), signal);
    const active = await requests.read((api, options) => api.guilds.getActiveThreads(guildId, options), signal);
    const listed = [...(channels ?? []), ...(active?.threads ?? [])] as APIChannel[];
    for (const each of listed) {
      const channel = directory.add(each, guildId);
      const lastId = 'last_message_id' in each ? each.last_message_id : undefined;
      if (channel && !channel.isForum && lastId && timeOf(lastId) >= this.missed.since) await this.#readOnce(channel);
    }
    // A known thread that is not listed has been archived, perhaps after the last messages in it.
    const ids = new Set(listed.map(({ id }) => id));
    for (const chat of this.missed.chats) {
      if (chat.kind !== 'group' || !chat.threadId || ids.has(chat.threadId) || !ids.has(chat.channelId)) continue;
      await this.#readOnce({ id: chat.threadId, address: chat, guildId });
    }
  }

  #readOnce(channel: Channel): Promise<Handed> {
    const read = this.#reads.get(channel.id) ?? this.#read(channel);
    this.#reads.set(channel.id, read);
    return read;
  }

  async #read(channel: Channel): Promise<Handed> {
    const { requests, directory, signal } = this.reading;
    const { address } = channel;
    const handed: Handed = { taken: Promise.resolve(), ids: new Set() };
    if (address.kind === 'group' && !this.#takesPartIn(address.channelId)) return handed;
    // The message that a thread began from must come first.
    const parent = address.kind === 'group' && address.threadId && (await directory.channel(address.channelId, signal));
    if (parent && !parent.isForum) await this.#readOnce(parent);
    const messages = messagesSince((request) => requests.read(request, signal), channel.id, this.missed.since);
    for await (const message of messages) {
      if (!isFromPerson(message)) continue;
      handed.ids.add(message.id);
      const member = await this.#author(channel, message);
      const taken = this.intake.take(await toIncoming(this.reading, channel, { ...message, member }));
      handed.taken = Promise.all([handed.taken, taken]).then(() => {});
      // It rejects when the bot stops, which can be before anything awaits it.
      handed.taken.catch(() => {});
    }
    return handed;
  }

  #takesPartIn(channelId: string): boolean {
    return Array.isArray(this.groups) ? this.groups.includes(channelId) : this.groups;
  }

  /** A fetched message lacks its author's nickname. */
  async #author({ guildId }: Channel, { author }: APIMessage): Promise<Message['member']> {
    const { requests, signal } = this.reading;
    const key = `${guildId}:${author.id}`;
    if (guildId && !this.#members.has(key)) {
      this.#members.set(
        key,
        await requests.read((api, options) => api.guilds.getMember(guildId, author.id, options), signal),
      );
    }
    return this.#members.get(key);
  }
}
