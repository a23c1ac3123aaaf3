import { setTimeout as sleep } from 'node:timers/promises';
import type { Bot } from '../bot.ts';
import type { Address } from '../platform.ts';
import type { ChatEvent } from './events.ts';
import { confirmLease } from './write.ts';

export const ENDS_TYPING = ['message.sent', 'turn.completed', 'turn.failed', 'turn.deferred'];
const TYPING_TIMEOUT_MS = 2000;

/** Shows in one chat that a persona is typing or recording, and renews that until its bubble comes. */
export class Typing {
  #shown: { personaId: string | undefined; end: AbortController; ended: Promise<void> } | undefined;

  constructor(private readonly bot: Bot) {}

  async take(to: Address, { type, timestamp, data }: ChatEvent): Promise<void> {
    const { personaId } = data;
    if (type === 'typing.started' || (ENDS_TYPING.includes(type) && personaId === this.#shown?.personaId)) {
      this.#shown?.end.abort();
      // A renewal in flight could otherwise arrive after the bubble.
      await this.#shown?.ended;
      this.#shown = undefined;
    }
    if (type !== 'typing.started' || !this.bot.platform.showTyping) return;
    const end = new AbortController();
    const until = Date.parse(timestamp) + data.durationMs;
    this.#shown = { personaId, end, ended: this.#renew(to, data.recording ? 'voice' : 'text', until, end) };
    this.bot.spawn(this.#shown.ended);
  }

  async #renew(to: Address, kind: 'text' | 'voice', until: number, end: AbortController): Promise<void> {
    const { bot } = this;
    const stop = (): void => end.abort();
    bot.signal.addEventListener('abort', stop);
    while (Date.now() < until && !end.signal.aborted && !bot.signal.aborted) {
      const next = sleep(bot.platform.limits.typingRenewMs, undefined, { signal: end.signal }).catch(() => {});
      await confirmLease(bot)
        .then(() => bot.platform.showTyping?.(to, kind, AbortSignal.timeout(TYPING_TIMEOUT_MS)))
        .catch(() => {});
      await next;
    }
    bot.signal.removeEventListener('abort', stop);
  }
}
