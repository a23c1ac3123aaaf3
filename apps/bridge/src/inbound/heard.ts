import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE, SECOND } from '@kith/contracts';
import type { Bot } from '../bot.ts';
import { type Cursor, cursorOf } from '../cursors.ts';
import { botNameOf, channelKeyOf } from '../names.ts';
import { keyOf } from '../outbound/write.ts';
import type { Address, Incoming } from '../platform.ts';
import { listChats } from './known-chats.ts';

/** An idle bot stores its time this seldom. A time that lags over a quiet stretch costs nothing. */
const IDLE_STEP = 10 * MINUTE;

/** This many marks of this length fit in a cursor beside the time. */
const MARKS = 18;
const MARK_LENGTH = 12;

/**
 * Keeps the time up to which Kith has all of a bot's messages, so that a restart reads only what came after it. An
 * adapter reads from a little before the newest message, and Kith has forgotten the client ids of a user who was erased.
 * So a hash of each of the last few messages is kept too, and those are never posted again.
 */
export class Heard {
  readonly #cursor: Cursor;
  readonly #unfinished = new Set<{ at: number }>();
  #marks: string[] = [];
  #heard = 0;
  #newest = 0;
  #stored = { time: 0, text: '' };
  #storing: Promise<void> = Promise.resolve();

  constructor(private readonly bot: Bot) {
    this.#cursor = cursorOf(bot, `${botNameOf(bot)}:heard`);
  }

  async load(): Promise<void> {
    const text = (await this.#cursor.read()) ?? '0';
    const [time, ...marks] = text.split(' ');
    this.#marks = marks;
    this.#stored = { time: Number(time), text };
  }

  /** Holds the time back until `settle` has dealt with a message. It gives undefined for one that was dealt with before. */
  async during<T>({ at, address, messageId }: Incoming, settle: () => Promise<T>): Promise<T | undefined> {
    const mark = keyOf(this.bot, channelKeyOf(address), messageId).slice(0, MARK_LENGTH);
    if (this.#marks.includes(mark)) return undefined;
    const entry = { at };
    this.#newest = Math.max(this.#newest, at);
    this.#unfinished.add(entry);
    const settled = await settle();
    this.#unfinished.delete(entry);
    this.#marks = [...this.#marks, mark].slice(-MARKS);
    return settled;
  }

  advance(at: number): void {
    const isFirst = this.#stored.time === 0 && this.#heard === 0;
    this.#heard = Math.max(this.#heard, at);
    if (isFirst) this.bot.spawn(this.#store());
  }

  async missed(): Promise<{ since: number; chats: Address[] } | undefined> {
    const since = this.#safeTime();
    return since > 0 ? { since, chats: await listChats(this.bot) } : undefined;
  }

  /** Stores the time once a second until it is past the newest message, and seldom after that. */
  async keepStoring(): Promise<never> {
    for (;;) {
      await sleep(SECOND, undefined, { signal: this.bot.signal });
      const { time, text } = this.#stored;
      const isBehind = time <= this.#newest || text !== this.#textAt(time);
      if (isBehind || this.#safeTime() - time >= IDLE_STEP) await this.#store();
    }
  }

  /** Makes a last try as the bot stops. */
  close(): Promise<void> {
    return this.#store({ once: true });
  }

  #safeTime(): number {
    let time = this.#heard;
    for (const { at } of this.#unfinished) time = Math.min(time, at - 1);
    return Math.max(time, this.#stored.time);
  }

  #textAt(time: number): string {
    return [time, ...this.#marks].join(' ');
  }

  #store(options?: { once: true }): Promise<void> {
    const write = async (): Promise<void> => {
      const time = this.#safeTime();
      const text = this.#textAt(time);
      // A platform that cannot read what was missed never gives a time.
      if (time > 0 && text !== this.#stored.text) await this.#cursor.write(text, options);
      this.#stored = { time, text };
    };
    this.#storing = this.#storing.then(write, write);
    return this.#storing;
  }
}
