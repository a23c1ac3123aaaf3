import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE, SECOND } from '@kith/contracts';
import type { Bot } from '../bot.ts';
import { type Cursor, cursorOf } from '../cursors.ts';
import { botNameOf } from '../names.ts';
import type { Address, Incoming } from '../platform.ts';
import { KeyedQueue } from '../queue.ts';
import { listChats } from './known-chats.ts';

/** An idle bot stores its time this seldom. A time that lags over a quiet stretch costs nothing. */
const IDLE_STEP = 10 * MINUTE;

/**
 * Keeps the time up to which Kith has all of a bot's messages, so that a restart reads only what came after it. The time
 * stays 0 on a platform that cannot read what was missed.
 */
export class Heard {
  readonly #cursor: Cursor;
  readonly #writes = new KeyedQueue();
  readonly #unfinished = new Set<{ at: number }>();
  #heard = 0;
  #newest = 0;
  #stored = 0;

  constructor(private readonly bot: Bot) {
    this.#cursor = cursorOf(bot, `${botNameOf(bot)}:heard`);
  }

  async load(): Promise<void> {
    this.#stored = Number((await this.#cursor.read()) ?? 0);
  }

  /** Holds the time back until `settle` has dealt with a message. */
  async during<T>({ at }: Incoming, settle: () => Promise<T>): Promise<T> {
    const entry = { at };
    this.#newest = Math.max(this.#newest, at);
    this.#unfinished.add(entry);
    const settled = await settle();
    this.#unfinished.delete(entry);
    return settled;
  }

  advance(at: number): void {
    const isFirst = this.#stored === 0 && this.#heard === 0;
    this.#heard = Math.max(this.#heard, at);
    if (isFirst) this.bot.spawn(this.store());
  }

  async missed(): Promise<{ since: number; chats: Address[] } | undefined> {
    const since = this.#safeTime();
    return since > 0 ? { since, chats: await listChats(this.bot) } : undefined;
  }

  /** Stores the time once a second until it is past the newest message, and seldom after that. */
  async keepStoring(): Promise<never> {
    for (;;) {
      await sleep(SECOND, undefined, { signal: this.bot.signal });
      if (this.#stored <= this.#newest || this.#safeTime() - this.#stored >= IDLE_STEP) await this.store();
    }
  }

  store(): Promise<void> {
    return this.#writes.run('', async () => {
      const time = this.#safeTime();
      if (time > this.#stored) await this.#cursor.write(String(time), { lastTry: true });
      this.#stored = time;
    });
  }

  #safeTime(): number {
    let time = this.#heard;
    for (const { at } of this.#unfinished) time = Math.min(time, at - 1);
    return Math.max(time, this.#stored);
  }
}
