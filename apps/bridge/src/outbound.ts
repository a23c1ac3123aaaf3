import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '@kith/contracts';
import { type Bot, idsOf, persist, unless } from './bot.ts';
import { Chats } from './chats.ts';
import { readCursor, writeCursor } from './cursors.ts';

/** While this many events wait for the platform, no more are read. */
const MOST_WAITING = 10_000;

/** Stores a cursor a second at most. One that lags only has a restart read more: each chat knows what it has sent. */
class Bookmark {
  #reached: string | undefined;

  constructor(
    private readonly bot: Bot,
    private stored: string,
  ) {}

  reach(cursor: string): void {
    this.#reached = cursor;
  }

  async store(): Promise<void> {
    const cursor = this.#reached ?? this.stored;
    if (cursor !== this.stored) await storeCursor(this.bot, cursor);
    this.stored = cursor;
  }

  async keepStoring(): Promise<never> {
    for (;;)
      await sleep(SECOND, undefined, { signal: this.bot.signal }).then(() => persist(this.bot, () => this.store()));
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

/** Where the bot goes on. A new one starts now, and has stored that before it posts its first message. */
export async function startingCursor(bot: Bot): Promise<string> {
  const stored = await persist(bot, () => readCursor(bot, nameOf(bot)));
  if (stored) return stored;
  const cursor = await endOfLog(bot);
  await persist(bot, () => storeCursor(bot, cursor));
  return cursor;
}

/** Carries the persona's events to the platform, until the bot stops. `fail` must stop it. */
export async function carryOutbound(bot: Bot, from: string, fail: (error: unknown) => void): Promise<void> {
  const { kith, personaId, signal } = bot;
  const chats = new Chats(bot);
  const bookmark = new Bookmark(bot, from);
  const underWay = new Set<Promise<void>>();
  /** Whether every event so far has been dealt with, once that is known. */
  let allDone = Promise.resolve(true);

  async function follow(cursor: string): Promise<true> {
    const onCursor = (reached: string): void => void allDone.then((done) => done && bookmark.reach(reached));
    for await (const event of kith.stream({ personaId, cursor, onCursor, signal })) {
      const taken = chats.take(event);
      const settled: Promise<void> = taken.catch(fail).finally(() => underWay.delete(settled));
      underWay.add(settled);
      allDone = Promise.all([allDone, taken]).then(
        ([done]) => done,
        () => false,
      );
      if (underWay.size >= MOST_WAITING) await allDone;
    }
    return true;
  }

  const storing = bookmark.keepStoring().catch(fail);
  try {
    for (let cursor = from; !(await follow(cursor).catch(unless('cursor_expired'))); cursor = '0')
      bot.log.warn(idsOf(bot), 'Events expired while the bridge was away. It goes on with the oldest that is kept');
  } catch (error) {
    fail(error);
  }
  await Promise.all([storing, ...underWay]);
  await bookmark.store().catch(() => {});
}
