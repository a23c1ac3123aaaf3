// Keeps the time up to which Kith has all of a bot's messages, so that a restart reads only what came after it.
import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE, SECOND } from '@kith/contracts';
import { type Bot, idsOf } from '../bot.ts';
import { type Cursor, cursorOf } from '../cursors.ts';
import { botNameOf, chatOf, roomPrefixOf, type Scope } from '../names.ts';
import type { Address, Incoming } from '../platform.ts';
import { withRetries } from '../retries.ts';

/** An idle bot stores its time this seldom. A time that lags over a quiet stretch costs nothing. */
const IDLE_STEP = 10 * MINUTE;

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
async function listChats(bot: Bot): Promise<Address[]> {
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

export class Heard {
  readonly #cursor: Cursor;
  readonly #unfinished = new Set<{ at: number }>();
  #heard = 0;
  #stored = 0;
  /** The time of the newest message. A stored time before it would let a restart bring back a line that was erased. */
  #newest = 0;
  #storing: Promise<void> = Promise.resolve();

  constructor(private readonly bot: Bot) {
    this.#cursor = cursorOf(bot, `${botNameOf(bot)}:heard`);
  }

  async load(): Promise<void> {
    this.#stored = Number((await this.#cursor.read()) ?? 0);
  }

  /** Holds the time back until the function that this gives is called. */
  hold({ at }: Incoming): () => void {
    const entry = { at };
    this.#newest = Math.max(this.#newest, at);
    this.#unfinished.add(entry);
    return () => void this.#unfinished.delete(entry);
  }

  advance(at: number): void {
    const isFirst = this.#stored === 0 && this.#heard === 0;
    this.#heard = Math.max(this.#heard, at);
    if (isFirst) this.bot.spawn(this.#store());
  }

  async missed(): Promise<{ since: number; chats: Address[] } | undefined> {
    const since = this.#safeTime();
    return since > 0 ? { since, chats: await listChats(this.bot) } : undefined;
  }

  /** Stores the time within a second of a message, until the bot stops. */
  async keepStoring(): Promise<never> {
    for (;;) {
      await sleep(SECOND, undefined, { signal: this.bot.signal });
      // An adapter may read from a little before the time, so the time goes on past the newest message for a while.
      if (this.#stored < this.#newest + MINUTE || this.#safeTime() - this.#stored >= IDLE_STEP) await this.#store();
    }
  }

  /** Makes a last try as the bot stops. */
  close(): Promise<void> {
    return this.#store({ once: true });
  }

  #safeTime(): number {
    let time = this.#heard;
    for (const { at } of this.#unfinished) time = Math.min(time, at - 1);
    return Math.max(time, this.#stored);
  }

  #store(options?: { once: true }): Promise<void> {
    const write = async (): Promise<void> => {
      const time = this.#safeTime();
      if (time > this.#stored) await this.#cursor.write(String(time), options);
      this.#stored = time;
    };
    this.#storing = this.#storing.then(write, write);
    return this.#storing;
  }
}
