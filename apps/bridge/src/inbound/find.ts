// Finds in Kith the chat and the message that an arrival names.
import { type Message, type RoomMessage, SECOND } from '@kith/contracts';
import type { Bot } from '../bot.ts';
import { type ChatId, channelKeyOf, roomIdOf, storedIdOf, userIdOf } from '../names.ts';
import type { Address } from '../platform.ts';
import { GONE, ignoring, pause, withRetries } from '../retries.ts';

/** A look through a group's threads takes two requests for each, and the group's next arrivals wait for it. */
const MOST_THREADS = 50;

export type Found = Pick<Message, 'id' | 'author' | 'text' | 'reactions' | 'reactionCounts'> &
  Pick<RoomMessage, 'userId' | 'personaId'>;

export async function findChat(bot: Bot, address: Address): Promise<ChatId | undefined> {
  if (address.kind === 'group') return { kind: 'room', id: roomIdOf(bot, address) };
  const query = { personaId: bot.settings.personaId, userId: userIdOf(bot, address.userId) };
  const { data } = await withRetries(bot, () => bot.kith.request('get', '/v1/conversations', { query }));
  return data[0] && { kind: 'conversation', id: data[0].id };
}

async function findBy(
  bot: Bot,
  { kind, id }: ChatId,
  query: { clientId: string } | { externalId: string },
): Promise<Found | undefined> {
  const path = kind === 'room' ? '/v1/rooms/{id}/messages' : '/v1/conversations/{id}/messages';
  const read = (): Promise<{ data: Found[] }> => bot.kith.request('get', path, { id, query });
  const { data = [] } = (await withRetries(bot, read).catch(ignoring(...GONE))) ?? {};
  return data.find(({ author }) => author === 'user' || 'externalId' in query);
}

async function findIn(bot: Bot, chat: ChatId, storedId: string): Promise<Found | undefined> {
  return (await findBy(bot, chat, { externalId: storedId })) ?? findBy(bot, chat, { clientId: storedId });
}

/** Finds a message that a user wrote on the platform. */
export async function findUsersMessage(bot: Bot, address: Address, messageId: string): Promise<Found | undefined> {
  const chat = await findChat(bot, address);
  return chat && findBy(bot, chat, { clientId: storedIdOf(bot, address, messageId) });
}

/** Finds a bubble or a user's message. */
export async function findMessage(bot: Bot, address: Address, messageId: string): Promise<Found | undefined> {
  // A user can answer a bubble before its id is recorded.
  await pause(5 * SECOND, bot.sending.settled(channelKeyOf(address)));
  const chat = await findChat(bot, address);
  return chat && findIn(bot, chat, storedIdOf(bot, address, messageId));
}

/** Finds a bubble or a user's message in the most recently active threads of a group. */
export async function findInThreads(bot: Bot, address: Address, messageId: string): Promise<Found | undefined> {
  if (address.kind !== 'group') return undefined;
  const query = { idPrefix: `${roomIdOf(bot, address)}:`, limit: 500 };
  const { data } = await withRetries(bot, () => bot.kith.request('get', '/v1/rooms', { query }));
  data.sort((a, b) => Date.parse(b.lastActivityAt) - Date.parse(a.lastActivityAt));
  for (const { id } of data.slice(0, MOST_THREADS)) {
    const found = await findIn(bot, { kind: 'room', id }, messageId);
    if (found) return found;
  }
  return undefined;
}
