import { setMaxListeners } from 'node:events';
import { type Bot, type BotOptions, createBot, idsOf } from './bot.ts';
import { cursorOf } from './cursors.ts';
import { listen } from './inbound/listen.ts';
import { botNameOf, roomPrefixOf } from './names.ts';
import { Chats } from './outbound/chats.ts';
import { openFeed } from './outbound/feed.ts';
import { Prompts } from './prompts/prompts.ts';

/** Each Telegram bot numbers its messages from 1, so only a persona's first bot may use its ids without a prefix. */
async function idPrefixOf(bot: Bot): Promise<string> {
  const { botId } = bot.identity;
  const cursor = cursorOf(bot, `${bot.platform.name}:first`);
  const first = await cursor.read();
  if (first === undefined) await cursor.write(botId);
  return (first ?? botId) === botId ? '' : `${botId}:`;
}

async function start(bot: Bot): Promise<void> {
  bot.idPrefix = await idPrefixOf(bot);
  // A new bot stores its places in the log before it posts its first message, so that it misses no reply.
  const feeds = await Promise.all([
    openFeed(bot, botNameOf(bot), { personaId: bot.settings.personaId }),
    openFeed(bot, `${botNameOf(bot)}:rooms`, { roomIdPrefix: roomPrefixOf(bot) }),
  ]);
  const prompts = new Prompts(bot);
  const chats = new Chats(bot, prompts);
  for (const follow of feeds) bot.spawn(follow((event) => chats.take(event)));
  bot.log.info({ ...idsOf(bot), bot: bot.identity.name }, 'Ready');
  await listen(bot, prompts);
}

/**
 * Runs one bot until `signal` aborts and what was under way is recorded. It rejects if the bot cannot go on. Whatever
 * it has not acknowledged or stored is picked up at its next start.
 */
export async function runBot(options: BotOptions): Promise<void> {
  const failed = new AbortController();
  const signal = AbortSignal.any([options.signal, failed.signal]);
  setMaxListeners(0, signal);
  const running = new Set<Promise<unknown>>();
  function spawn(work: Promise<unknown>): void {
    const settled: Promise<unknown> = work
      .catch((error: unknown) => signal.aborted || failed.abort(error))
      .finally(() => running.delete(settled));
    running.add(settled);
  }
  spawn(start(createBot({ ...options, signal }, spawn)));
  while (running.size > 0) await Promise.all(running);
  failed.signal.throwIfAborted();
}
