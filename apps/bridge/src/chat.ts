import { setTimeout as sleep } from 'node:timers/promises';
import type { KithEvent } from '@kith/client';
import type { EventData } from '@kith/contracts';
import { type Bot, idsOf, ignoring, stopOpeners, withRetries } from './bot.ts';
import { readCursor, writeCursor } from './cursors.ts';
import { PlatformError } from './platform.ts';
import { split } from './split.ts';

/** How far a chat has been delivered: the `seq` of the last bubble, and how many of its parts were sent. */
interface Progress {
  seq: number;
  parts: number;
}

const ENDS_TYPING = ['message.sent', 'typing.started', 'turn.completed', 'turn.failed', 'turn.deferred'];
const TYPING_TIMEOUT_MS = 2000;

/**
 * Delivers one conversation's events to its user in order. It stores its progress in a cursor, so that a restart sends
 * nothing twice.
 */
export class Chat {
  #tail: Promise<void> = Promise.resolve();
  #progress: Progress | undefined;
  #sentAt = -Infinity;
  #typing: { end: AbortController; ended: Promise<void> } | undefined;

  constructor(
    private readonly bot: Bot,
    private readonly id: string,
    private readonly userId: string,
    /** Resolves when the bot as a whole may send another message. */
    private readonly waitForSendSlot: () => Promise<void>,
  ) {}

  /** Queues an event, and resolves once it is handled. After one event fails, the chat sends nothing more. */
  take(event: KithEvent): Promise<void> {
    this.#tail = this.#tail.then(async () => {
      if (ENDS_TYPING.includes(event.type)) await this.#endTyping();
      if (event.type === 'typing.started') this.#startTyping(Date.parse(event.timestamp) + event.data.durationMs);
      if (event.type === 'message.sent')
        await this.#deliver(event.data).catch(ignoring('conversation_not_found', 'message_not_found'));
    });
    return this.#tail;
  }

  #startTyping(until: number): void {
    const { platform } = this.bot;
    const end = new AbortController();
    const { signal } = end;
    const renew = async (): Promise<void> => {
      while (Date.now() < until && !signal.aborted && !this.bot.signal.aborted) {
        const next = sleep(platform.limits.typingRenewMs, undefined, { signal }).catch(() => {});
        await platform.showTyping(this.userId, AbortSignal.timeout(TYPING_TIMEOUT_MS)).catch(() => {});
        await next;
      }
    };
    this.#typing = { end, ended: renew() };
  }

  /** Stops the typing indicator. It waits for a renewal in flight, which could otherwise arrive after the bubble. */
  async #endTyping(): Promise<void> {
    this.#typing?.end.abort();
    await this.#typing?.ended;
    this.#typing = undefined;
  }

  async #readProgress(): Promise<Progress> {
    const { bot, id } = this;
    const [seq = 0, parts = 0] = (await readCursor(bot, bot.platform.name, id))?.split(':').map(Number) ?? [];
    return { seq, parts };
  }

  /** Stores the progress. The platform has the bubble by now, so this keeps trying even while the bridge stops. */
  async #writeProgress(progress: Progress): Promise<void> {
    const { bot, id } = this;
    this.#progress = progress;
    await withRetries(bot, () => writeCursor(bot, bot.platform.name, `${progress.seq}:${progress.parts}`, id), {
      whileStopping: true,
    });
  }

  /** Sends one part within the platform's rate limits, and returns the platform's refusal if there is one. */
  async #send(text: string): Promise<PlatformError | undefined> {
    const { platform, signal } = this.bot;
    try {
      await withRetries(this.bot, async () => {
        await sleep(Math.max(0, this.#sentAt + platform.limits.chatGapMs - performance.now()), undefined, { signal });
        await this.waitForSendSlot();
        // This read fails if the user was erased or Kith is down, so nothing is sent that Kith could not record.
        await this.#readProgress();
        signal.throwIfAborted();
        await platform.send(this.userId, text);
        this.#sentAt = performance.now();
      });
    } catch (error) {
      if (error instanceof PlatformError && error.kind !== 'unusable') return error;
      throw error;
    }
    return undefined;
  }

  /** Records that the platform refused a bubble. The bubble counts as undelivered only if no part of it was sent. */
  async #recordRefusal(
    messageId: string,
    { kind, message }: PlatformError,
    { partsSent }: { partsSent: number },
  ): Promise<void> {
    const { bot, id } = this;
    bot.log.warn({ ...idsOf(bot), conversationId: id, messageId, error: message }, 'The platform refuses a bubble');
    const body = { status: 'undelivered' } as const;
    if (partsSent === 0)
      await withRetries(bot, () => bot.kith.request('patch', '/v1/messages/{id}', { id: messageId, body }));
    if (kind === 'blocked') await stopOpeners(bot, id);
  }

  async #deliver({ seq, messageId, text }: EventData<'message.sent'>): Promise<void> {
    this.#progress ??= await withRetries(this.bot, () => this.#readProgress());
    if (seq < this.#progress.seq) return;
    const parts = split(text, this.bot.platform.limits.textLength);
    for (let at = seq === this.#progress.seq ? this.#progress.parts : 0; at < parts.length; at = this.#progress.parts) {
      const refusal = await this.#send(parts[at] as string);
      if (refusal) await this.#recordRefusal(messageId, refusal, { partsSent: at });
      await this.#writeProgress({ seq, parts: refusal ? parts.length : at + 1 });
    }
  }
}
