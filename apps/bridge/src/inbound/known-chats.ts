import { type Bot, idsOf } from '../bot.ts';
import { chatOf, roomPrefixOf, type Scope } from '../names.ts';
import type { Address } from '../platform.ts';
import { withRetries } from '../retries.ts';

/** Catching up reads at most this many chats, chosen from this many conversations and as many rooms. */
const MAX_CHATS = 1000;
const MAX_LISTED = 10_000;

type Listed = Scope & { lastActivityAt: string };

async function firstOf<T>(items: AsyncIterable<T>, toListed: (item: T) => Listed): Promise<Listed[]> {
  const listed: Listed[] = [];
  for await (const item of items) if (listed.push(toListed(item)) === MAX_LISTED) break;
  return listed;
}

/** Lists the chats that Kith has, so an erased user's direct chat and a deleted room are not read again. */
export async function listChats(bot: Bot): Promise<Address[]> {
  const { kith, settings } = bot;
  const limit = 500;
  const listed = await withRetries(bot, async () => [
    ...(await firstOf(
      kith.list('/v1/conversations', { query: { personaId: settings.personaId, limit } }),
      ({ id, userId, lastActivityAt }) => ({ conversationId: id, userId, lastActivityAt }),
    )),
    ...(await firstOf(
      kith.list('/v1/rooms', { query: { idPrefix: roomPrefixOf(bot), limit } }),
      ({ id, lastActivityAt }) => ({ roomId: id, lastActivityAt }),
    )),
  ]);
  const chats = listed
    .sort((a, b) => Date.parse(b.lastActivityAt) - Date.parse(a.lastActivityAt))
    .flatMap((scope) => chatOf(bot, scope)?.address ?? []);
  if (chats.length > MAX_CHATS)
    bot.log.warn(
      { ...idsOf(bot), chats: MAX_CHATS },
      'Only the most recently active chats are read for what was missed',
    );
  return chats.slice(0, MAX_CHATS);
}
