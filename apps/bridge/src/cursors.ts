// Named cursors are the bridge's only storage. A cursor belongs to the persona, or to a chat if one is given.
import type { Bot } from './bot.ts';
import type { ChatId } from './names.ts';
import { ignoring, withRetries } from './retries.ts';

const PATHS = {
  persona: '/v1/personas/{id}/cursors/{name}',
  conversation: '/v1/conversations/{id}/cursors/{name}',
  room: '/v1/rooms/{id}/cursors/{name}',
} as const;

export interface Cursor {
  read(): Promise<string | undefined>;
  /** Once the bot stops, a write gives up. With `lastTry` it tries once more, and with `whileStopping` until it works. */
  write(cursor: string, options?: { whileStopping?: boolean; lastTry?: boolean }): Promise<void>;
  delete(): Promise<void>;
}

export function cursorOf(bot: Bot, name: string, chat?: ChatId): Cursor {
  const { kith, settings } = bot;
  const path = PATHS[chat?.kind ?? 'persona'];
  const params = { id: chat?.id ?? settings.personaId, name };
  const absent = ignoring('cursor_not_found');
  return {
    read: async () => (await withRetries(bot, () => kith.request('get', path, params)).catch(absent))?.cursor,
    async write(cursor, { lastTry, ...options } = {}) {
      const put = (): Promise<unknown> => kith.request('put', path, { ...params, body: { cursor } });
      await withRetries(bot, put, options).catch((error: unknown) =>
        lastTry && bot.signal.aborted ? put() : Promise.reject(error),
      );
    },
    delete: () => withRetries(bot, () => kith.request('delete', path, params)).catch(absent),
  };
}
