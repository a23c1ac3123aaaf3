import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '@kith/contracts';
import { type Bot, idsOf, ignoring, withRetries } from './bot.ts';
import { Chats } from './chats.ts';
import { readCursor, writeCursor } from './cursors.ts';

/** While this many events wait for the platform, no more are read. */
const MAX_WAITING = 10_000;

/**
 * Stores the bot's place in the event log, at most once a second. A stored cursor that lags only makes a restart read
 * more events, since each chat knows what it has sent.
 */
class Bookmark {
  #latest: string | undefined;

  constructor(
    private readonly bot: Bot,
    private stored: string,
  ) {}

  advance(cursor: string): void {
    this.#latest = cursor;
  }

  async store(): Promise<void> {
    const cursor = this.#latest ?? this.stored;
    if (cursor !== this.stored) await storeCursor(this.bot, cursor);
    this.stored = cursor;
  }

  async keepStoring(): Promise<never> {
    for (;;)
      await sleep(SECOND, undefined, { signal: this.bot.signal }).then(() => withRetries(this.bot, () => this.store()));
  }
}

const nameOf = ({ platform }: Bot): string => `${platform.name}:${platform.botId}`;

const storeCursor = (bot: Bot, cursor: string): Promise<void> => writeCursor(bot, nameOf(bot), cursor);

async function endOfLog({ kith, personaId, signal }: Bot): Promise<string> {
  const opened = new AbortController();
  let cursor = '';
  const onCursor = (reached: string): void => {
    cursor = reached;
    opened.abort();
  };
  await kith.stream({ personaId, onCursor, signal: AbortSignal.any([signal, opened.signal]) }).next();
  signal.throwIfAborted();
  return cursor;
}

/**
 * Returns the cursor that the bot resumes from. A new bot starts at the end of the log, and stores that cursor before
 * it posts its first message.
 */
export async function startingCursor(bot: Bot): Promise<string> {
  const stored = await withRetries(bot, () => readCursor(bot, nameOf(bot)));
  if (stored) return stored;
  const cursor = await endOfLog(bot);
  await withRetries(bot, () => storeCursor(bot, cursor));
  return cursor;
}

/** Delivers the persona's events to the platform until the bot stops. `fail` must stop the bot. */
export async function runOutbound(bot: Bot, from: string, fail: (error: unknown) => void): Promise<void> {
  const { kith, personaId, signal } = bot;
  const chats = new Chats(bot);
  const bookmark = new Bookmark(bot, from);
  const inFlight = new Set<Promise<void>>();
  /** Resolves to true once every event so far is handled, or to false if one failed. */
  let allDone = Promise.resolve(true);

  async function follow(cursor: string): Promise<true> {
    const onCursor = (reached: string): void => void allDone.then((done) => done && bookmark.advance(reached));
    for await (const event of kith.stream({ personaId, cursor, onCursor, signal })) {
      const taken = chats.take(event);
      const settled: Promise<void> = taken.catch(fail).finally(() => inFlight.delete(settled));
      inFlight.add(settled);
      allDone = Promise.all([allDone, taken]).then(
        ([done]) => done,
        () => false,
      );
      if (inFlight.size >= MAX_WAITING) await allDone;
    }
    return true;
  }

  const storing = bookmark.keepStoring().catch(fail);
  try {
    for (let cursor = from; !(await follow(cursor).catch(ignoring('cursor_expired'))); cursor = '0')
      bot.log.warn(idsOf(bot), 'Events expired while the bridge was away. It goes on with the oldest that is kept');
  } catch (error) {
    fail(error);
  }
  await Promise.all([storing, ...inFlight]);
  await bookmark.store().catch(() => {});
}
