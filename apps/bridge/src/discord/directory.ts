// The channels and roles that a bot knows. A resumed session is not told them again, so what is missing is fetched.
import {
  type APIChannel,
  type APIRole,
  ChannelFlags,
  ChannelType,
  type GatewayDispatchPayload,
  GatewayDispatchEvents as On,
} from '@discordjs/core';
import type { Address } from '../platform.ts';
import type { Requests } from './requests.ts';

export interface Channel {
  id: string;
  address: Address;
  name?: string | undefined;
  guildId?: string | undefined;
  isForum?: boolean;
}

const THREADS = new Set([ChannelType.PublicThread, ChannelType.PrivateThread, ChannelType.AnnouncementThread]);
const FORUMS = new Set([ChannelType.GuildForum, ChannelType.GuildMedia]);

export class Directory {
  readonly #channels = new Map<string, Channel>();
  readonly #channelOfUser = new Map<string, string>();
  /** The guilds whose channels are all known. */
  readonly #listed = new Set<string>();
  readonly #roles = new Map<string, APIRole[]>();

  constructor(private readonly requests: Requests) {}

  /** Takes from a dispatch what it says about channels and roles. */
  learn(event: GatewayDispatchPayload): void {
    switch (event.t) {
      case On.GuildCreate:
        if (event.d.unavailable) break;
        this.#listed.add(event.d.id);
        this.#roles.set(event.d.id, event.d.roles);
        for (const channel of [...event.d.channels, ...event.d.threads]) this.add(channel, event.d.id);
        break;
      case On.ChannelCreate:
      case On.ChannelUpdate:
      case On.ThreadCreate:
      case On.ThreadUpdate:
        this.add(event.d);
        break;
      case On.ChannelDelete:
      case On.ThreadDelete:
        this.#channels.delete(event.d.id);
        break;
      case On.GuildRoleCreate:
      case On.GuildRoleUpdate:
      case On.GuildRoleDelete:
        this.#roles.delete(event.d.guild_id);
        break;
    }
  }

  add(channel: APIChannel, guildId = 'guild_id' in channel ? channel.guild_id : undefined): Channel | undefined {
    const { id, type } = channel;
    if (type === ChannelType.DM) return channel.recipients?.[0] && this.addDirect(id, channel.recipients[0].id);
    const parentId = THREADS.has(type) && 'parent_id' in channel ? channel.parent_id : undefined;
    const address: Address = parentId
      ? { kind: 'group', channelId: parentId, threadId: id }
      : { kind: 'group', channelId: id };
    // A channel that the bot cannot view has a placeholder for a name.
    const name = (channel.flags ?? 0) & ChannelFlags.ChannelObfuscated ? undefined : (channel.name ?? undefined);
    const known = { id, address, name, guildId, isForum: FORUMS.has(type) };
    this.#channels.set(id, known);
    return known;
  }

  addDirect(id: string, userId: string): Channel {
    const channel: Channel = { id, address: { kind: 'direct', userId } };
    this.#channels.set(id, channel);
    this.#channelOfUser.set(userId, id);
    return channel;
  }

  async channel(id: string, signal: AbortSignal): Promise<Channel | undefined> {
    const known = this.#channels.get(id);
    if (known) return known;
    const fetched = await this.requests.read((api, options) => api.channels.get(id, options), signal);
    return fetched && this.add(fetched);
  }

  /** Anyone can write any id in a message, so this asks Discord at most once for a whole guild. */
  async channelName(guildId: string, id: string, signal: AbortSignal): Promise<string | undefined> {
    if (!this.#listed.has(guildId)) {
      const channels = await this.requests.read((api, options) => api.guilds.getChannels(guildId, options), signal);
      for (const each of channels ?? []) this.add(each as APIChannel, guildId);
      this.#listed.add(guildId);
    }
    const channel = this.#channels.get(id);
    return channel?.guildId === guildId ? channel.name : undefined;
  }

  async roles(guildId: string, signal: AbortSignal): Promise<APIRole[]> {
    const roles =
      this.#roles.get(guildId) ??
      (await this.requests.read((api, options) => api.guilds.getRoles(guildId, options), signal));
    if (roles) this.#roles.set(guildId, roles);
    return roles ?? [];
  }

  /** Gives the id of the channel behind an address. For a user that takes one request, which is tried once. */
  async channelId(address: Address, signal?: AbortSignal): Promise<string> {
    if (address.kind === 'group') return address.threadId ?? address.channelId;
    const { userId } = address;
    const id =
      this.#channelOfUser.get(userId) ??
      (await this.requests.once((api, options) => api.users.createDM(userId, options), signal)).id;
    return this.addDirect(id, userId).id;
  }
}
