// What both halves of a bot read from Kith.
import type { Persona, Room } from '@kith/contracts';
import type { Bot } from './bot.ts';
import { ignoring, withRetries } from './retries.ts';

/** Reads a room, at most once a minute. */
export async function roomOf(bot: Bot, id: string): Promise<Room> {
  const read = (): Promise<Room> => bot.kith.request('get', '/v1/rooms/{id}', { id });
  return bot.rooms.get(id) ?? bot.rooms.set(id, await withRetries(bot, read));
}

/** Reads a persona, at most once a minute. */
export async function personaOf(bot: Bot, id: string): Promise<Persona> {
  const read = (): Promise<Persona> => bot.kith.request('get', '/v1/personas/{id}', { id });
  return bot.personas.get(id) ?? bot.personas.set(id, await withRetries(bot, read));
}

/** Gives the name that a user goes by in a room. */
export function nameInRoom(bot: Bot, roomId: string, userId: string): Promise<string | undefined> {
  return withRetries(bot, async () => {
    for await (const user of bot.kith.list('/v1/rooms/{id}/users', { id: roomId, query: { limit: 1000 } }))
      if (user.userId === userId) return user.name ?? undefined;
    return undefined;
  });
}

export async function stopOpeners(bot: Bot, id: string): Promise<void> {
  const change = (): Promise<unknown> =>
    bot.kith.request('patch', '/v1/conversations/{id}', { id, body: { openers: false } });
  await withRetries(bot, change).catch(ignoring('conversation_not_found'));
}
