import { setTimeout as sleep } from 'node:timers/promises';
import type { KithEvent } from '@kith/client';
import type { EventData } from '@kith/contracts';
import { type Bot, idsOf, persist, stopOpeners, unless } from './bot.ts';
import { readCursor, writeCursor } from './cursors.ts';
import { PlatformError } from './platform.ts';
import { split } from './split.ts';

/** The last bubble that went out, and how many of its parts. */
interface Mark {
  seq: number;
  parts: number;
}

const ENDS_TYPING = ['message.sent', 'typing.started', 'turn.completed', 'turn.failed', 'turn.deferred'];
const TYPING_TIMEOUT_MS = 2000;

/** One conversation's events, carried to its user in order. Its own cursor says what a restart must not send again. */
export class Chat {
  #tail: Promise<void> = Promise.resolve();
  #mark: Mark | undefined;
  #sentAt = -Infinity;
  #typing: { end: AbortController; ended: Promise<void> } | undefined;

  constructor(
    private readonly bot: Bot,
    private readonly id: string,
    private readonly userId: string,
    /** Resolves when the bot as a whole may send another message. */
    private readonly botsTurn: () => Promise<void>,
  ) {}

  /** Resolves once the event is dealt with. After a rejection, nothing more is sent. */
  take(event: KithEvent): Promise<void> {
    this.#tail = this.#tail.then(async () => {
      if (ENDS_TYPING.includes(event.type)) await this.#endTyping();
      if (event.type === 'typing.started') this.#startTyping(Date.parse(event.timestamp) + event.data.durationMs);
      if (event.type === 'message.sent')
        await this.#deliver(event.data).catch(unless('conversation_not_found', 'message_not_found'));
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

  /** A renewal that is on its way is waited for, or it could arrive after the bubble. */
  async #endTyping(): Promise<void> {
    this.#typing?.end.abort();
    await this.#typing?.ended;
    this.#typing = undefined;
  }

  async #readMark(): Promise<Mark> {
    const { bot, id } = this;
    const [seq = 0, parts = 0] = (await readCursor(bot, bot.platform.name, id))?.split(':').map(Number) ?? [];
    return { seq, parts };
  }

  /** The platform has the bubble by now, so this goes on even while the bridge stops. */
  async #writeMark(mark: Mark): Promise<void> {
    const { bot, id } = this;
    this.#mark = mark;
    await persist(bot, () => writeCursor(bot, bot.platform.name, `${mark.seq}:${mark.parts}`, id), null);
  }

  /** Gives the platform's refusal, if there is one. */
  async #send(text: string): Promise<PlatformError | undefined> {
    const { platform, signal } = this.bot;
    try {
      await persist(this.bot, async () => {
        await sleep(Math.max(0, this.#sentAt + platform.limits.chatGapMs - performance.now()), undefined, { signal });
        await this.botsTurn();
        // Nothing is sent to a user who has been erased, or while Kith could not record it.
        await this.#readMark();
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

  /** A bubble of which the user has seen a part counts as said. */
  async #noteRefusal(messageId: string, { kind, message }: PlatformError, unseen: boolean): Promise<void> {
    const { bot, id } = this;
    bot.log.warn({ ...idsOf(bot), conversationId: id, messageId, error: message }, 'The platform refuses a bubble');
    const body = { status: 'undelivered' } as const;
    if (unseen) await persist(bot, () => bot.kith.request('patch', '/v1/messages/{id}', { id: messageId, body }));
    if (kind === 'blocked') await stopOpeners(bot, id);
  }

  async #deliver({ seq, messageId, text }: EventData<'message.sent'>): Promise<void> {
    this.#mark ??= await persist(this.bot, () => this.#readMark());
    if (seq < this.#mark.seq) return;
    const parts = split(text, this.bot.platform.limits.textLength);
    for (let at = seq === this.#mark.seq ? this.#mark.parts : 0; at < parts.length; at = this.#mark.parts) {
      const refusal = await this.#send(parts[at] as string);
      if (refusal) await this.#noteRefusal(messageId, refusal, at === 0);
      await this.#writeMark({ seq, parts: refusal ? parts.length : at + 1 });
    }
  }
}
