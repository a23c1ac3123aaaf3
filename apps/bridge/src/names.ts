// How a platform's users, chats and messages are named in Kith.
import type { Metadata } from '@kith/contracts';
import type { Bot } from './bot.ts';
import type { Address } from './platform.ts';

/** A conversation or a room in Kith. */
export interface ChatId {
  kind: 'conversation' | 'room';
  id: string;
}

/** A chat in Kith, and where it is on the platform. */
export interface Chat extends ChatId {
  address: Address;
}

export const userIdOf = ({ platform }: Bot, id: string): string => `${platform.name}:${id}`;

export const botNameOf = ({ platform, identity }: Bot): string => `${platform.name}:${identity.botId}`;

export const roomPrefixOf = (bot: Bot): string => `${botNameOf(bot)}:`;

export const roomIdOf = (bot: Bot, { channelId, threadId }: Address & { kind: 'group' }): string =>
  roomPrefixOf(bot) + channelId + (threadId ? `:${threadId}` : '');

/** Is the same for a group and all its threads. */
export const channelKeyOf = (address: Address): string =>
  address.kind === 'direct' ? `user ${address.userId}` : `group ${address.channelId}`;

/** Is the same for the addresses that are one chat in Kith. */
export const chatKeyOf = (address: Address): string =>
  channelKeyOf(address) + (address.kind === 'group' && address.threadId ? ` ${address.threadId}` : '');

/** Gives the client id or the external id under which Kith has a message of the platform. */
export const storedIdOf = (bot: Bot, { kind }: Address, messageId: string): string =>
  (kind === 'direct' ? bot.idPrefix : '') + messageId;

/** Gives the platform's ids among a message's stored ones. Those of the persona's other bots are left out. */
export function platformIdsIn(bot: Bot, address: Address, storedIds: string[]): string[] {
  const prefix = storedIdOf(bot, address, '');
  return storedIds.flatMap((id) =>
    id.startsWith(prefix) && !id.includes(':', prefix.length) ? id.slice(prefix.length) : [],
  );
}

/** Tells whether a group is one of the bot's rooms. */
export function takesPartIn({ settings: { groups, approvals } }: Bot, channelId: string): boolean {
  if (channelId === approvals?.channel) return false;
  return Array.isArray(groups) ? groups.includes(channelId) : groups;
}

/** The fields by which an event or a call names its chat. */
export interface Scope {
  roomId?: string | undefined;
  conversationId?: string | undefined;
  userId?: string | undefined;
  metadata?: Metadata | undefined;
}

export const chatIdOf = ({ roomId, conversationId = '' }: Scope): ChatId =>
  roomId === undefined ? { kind: 'conversation', id: conversationId } : { kind: 'room', id: roomId };

/** Gives the platform's side of a room, or of a conversation of the bot's persona, if it has one. */
export function chatOf(bot: Bot, scope: Scope): Chat | undefined {
  const { roomId, conversationId, userId, metadata } = scope;
  const after = (prefix: string, id: string | undefined): string =>
    id?.startsWith(prefix) ? id.slice(prefix.length) : '';
  if (roomId !== undefined) {
    const [channelId, threadId] = after(roomPrefixOf(bot), roomId).split(':');
    if (!channelId || !takesPartIn(bot, channelId)) return undefined;
    return { ...chatIdOf(scope), address: { kind: 'group', channelId, ...(threadId && { threadId }) } };
  }
  const user = after(userIdOf(bot, ''), userId);
  if (!conversationId || !user || !bot.platform.isUser(user)) return undefined;
  const { threadId } = Object(metadata?.bridge);
  const thread = typeof threadId === 'string' && { threadId };
  return { ...chatIdOf(scope), address: { kind: 'direct', userId: user, ...thread } };
}
