import { setTimeout as sleep } from 'node:timers/promises';
import type { KithEvent } from '@kith/client';
import { MINUTE } from '@kith/contracts';
import { type Bot, prefixOf } from './bot.ts';
import { Chat } from './chat.ts';

/** An idle chat is dropped from memory after this long, which is longer than any typing indicator lasts. */
const FORGET_AFTER = 10 * MINUTE;

/** Delivers a bot's conversations concurrently, so that one that has to wait delays no other. */
export class Chats {
  readonly #open = new Map<string, { chat: Chat; events: number; idle?: NodeJS.Timeout }>();
  #freeAt = 0;

  constructor(private readonly bot: Bot) {}

  readonly #waitForSendSlot = (): Promise<void> => {
    const now = performance.now();
    const at = Math.max(now, this.#freeAt);
    this.#freeAt = at + this.bot.platform.limits.botGapMs;
    return sleep(at - now, undefined, { signal: this.bot.signal });
  };

  /** Passes an event to its chat, and resolves once it is handled. It skips events of users on other platforms. */
  async take(event: KithEvent): Promise<void> {
    const { conversationId: id, userId } = event.data as { conversationId?: string; userId?: string };
    const prefix = prefixOf(this.bot);
    if (!id || !userId?.startsWith(prefix) || !this.bot.platform.isUser(userId.slice(prefix.length))) return;
    const open = this.#open.get(id) ?? {
      chat: new Chat(this.bot, id, userId.slice(prefix.length), this.#waitForSendSlot),
      events: 0,
    };
    this.#open.set(id, open);
    clearTimeout(open.idle);
    open.events += 1;
    await open.chat.take(event);
    if (--open.events === 0) open.idle = setTimeout(() => this.#open.delete(id), FORGET_AFTER).unref();
  }
}
