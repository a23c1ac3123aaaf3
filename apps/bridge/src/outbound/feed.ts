import { setTimeout as sleep } from 'node:timers/promises';
import type { KithEvent } from '@kith/client';
import { SECOND } from '@kith/contracts';
import { type Bot, idsOf } from '../bot.ts';
import { type Cursor, cursorOf } from '../cursors.ts';
import { ignoring } from '../retries.ts';

/** While this many events of a feed wait for the platform, no more are read. */
const MAX_WAITING = 10_000;

type Filter = { personaId: string } | { roomIdPrefix: string };
type Take = (event: KithEvent) => Promise<void>;

async function endOfLog({ kith, signal }: Bot, filter: Filter): Promise<string> {
  const opened = new AbortController();
  let cursor = '';
  const onCursor = (reached: string): void => {
    cursor = reached;
    opened.abort();
  };
  await kith.stream({ ...filter, onCursor, signal: AbortSignal.any([signal, opened.signal]) }).next();
  signal.throwIfAborted();
  return cursor;
}

/**
 * Gives each event to `take` until the bot stops. It stores the place before the oldest unfinished event, at most once
 * a second. A stored place that lags only makes a restart read more events, since each chat knows what it has sent.
 */
async function follow(bot: Bot, filter: Filter, bookmark: Cursor, from: string, take: Take): Promise<void> {
  const { kith, meter, signal } = bot;
  /** An event that failed stays here, so that the next start reads it again. */
  const unfinished = new Set<{ before: string }>();
  let [reached, stored] = [from, from];

  async function store(options?: { lastTry: true }): Promise<void> {
    const [oldest] = unfinished;
    const place = oldest?.before ?? reached;
    if (place !== stored) await bookmark.write(place, options);
    stored = place;
  }

  async function keepStoring(): Promise<never> {
    for (;;) await sleep(SECOND, undefined, { signal }).then(() => store());
  }

  const handling = new Set<Promise<unknown>>();
  async function read(): Promise<true> {
    const onCursor = (cursor: string): void => {
      reached = cursor;
    };
    for await (const event of kith.stream({ ...filter, cursor: reached, onCursor, signal })) {
      const entry = { before: reached };
      unfinished.add(entry);
      meter.waiting('out', 1);
      const handled: Promise<unknown> = take(event)
        .then(() => unfinished.delete(entry))
        .finally(() => {
          meter.waiting('out', -1);
          handling.delete(handled);
        });
      handling.add(handled);
      bot.spawn(handled);
      while (handling.size >= MAX_WAITING) await sleep(100);
    }
    return true;
  }

  const storing = keepStoring();
  bot.spawn(storing);
  while (!(await read().catch(ignoring('cursor_expired')))) {
    bot.log.warn(idsOf(bot), 'Events expired while the bridge was away. It goes on with the oldest that is kept');
    reached = '0';
  }
  await Promise.allSettled([storing, ...handling]);
  await store({ lastTry: true });
}

/** Finds where the bot goes on reading some of Kith's events, and gives the function that does. A new bot starts now. */
export async function openFeed(bot: Bot, name: string, filter: Filter): Promise<(take: Take) => Promise<void>> {
  const bookmark = cursorOf(bot, name);
  const stored = await bookmark.read();
  const from = stored ?? (await endOfLog(bot, filter));
  if (!stored) await bookmark.write(from);
  return (take) => follow(bot, filter, bookmark, from, take);
}
