import { setTimeout as sleep } from 'node:timers/promises';
import { channelKeyOf } from '../names.ts';
import type { Address, Limits } from '../platform.ts';
import { KeyedQueue } from '../queue.ts';
import { Recent } from '../recent.ts';

/** Keeps a bot's messages within the platform's gaps. A group shares its gap with its threads. */
export class Pacer {
  readonly #chats = new KeyedQueue();
  readonly #writtenAt: Recent<number>;
  #botFreeAt = 0;

  constructor(
    private readonly limits: Limits,
    private readonly signal: AbortSignal,
  ) {
    this.#writtenAt = new Recent(Math.max(limits.directGapMs, limits.groupGapMs));
  }

  /** Runs one try of a write, once its chat and the bot as a whole may have another. */
  run<T>(address: Address, write: () => Promise<T>): Promise<T> {
    const { directGapMs, groupGapMs, botGapMs } = this.limits;
    const [key, gap] = [channelKeyOf(address), address.kind === 'direct' ? directGapMs : groupGapMs];
    return this.#chats.run(key, async () => {
      await this.#until((this.#writtenAt.get(key) ?? -Infinity) + gap);
      const slot = Math.max(performance.now(), this.#botFreeAt);
      this.#botFreeAt = slot + botGapMs;
      await this.#until(slot);
      return write().finally(() => this.#writtenAt.set(key, performance.now()));
    });
  }

  async #until(at: number): Promise<void> {
    const { signal } = this;
    signal.throwIfAborted();
    // A timer may fire a millisecond early.
    while (at > performance.now()) await sleep(Math.ceil(at - performance.now()), undefined, { signal });
  }
}
