import type { Raw } from '../../http.ts';
import { Inbox } from '../../inbox.ts';
import { botError, type Fields, ok } from './answers.ts';

type Update = { update_id: number; message?: { message_id: number } } & Fields;

const ONLY_ON_REQUEST = ['chat_member', 'message_reaction', 'message_reaction_count'];

/** The updates that Telegram keeps for one bot, and the long poll that waits for them. */
export class UpdateQueue {
  /** These are the updates that no `getUpdates` has confirmed. */
  updates: Update[] = [];
  nextUpdateId = 5000;
  readonly confirmed = new Inbox<number>();
  readonly acknowledged = new Inbox<string>();
  readonly connections = new Inbox<number>();
  #allowed: string[] = [];
  #listening = false;
  #previous = { offset: 0, at: -Infinity };
  #poll: { end(answer?: Raw): void; cut(): void } | undefined;

  /** Adds an update, unless the newest `allowed_updates` leaves its type out. */
  push(update: object): void {
    const [type = ''] = Object.keys(update);
    if (this.#allowed.length > 0 ? !this.#allowed.includes(type) : ONLY_ON_REQUEST.includes(type)) return;
    this.updates.push({ update_id: this.nextUpdateId++, ...structuredClone(update) });
    this.#poll?.end();
  }

  disconnect(): void {
    this.#listening = false;
    this.#poll?.cut();
  }

  /** Notes a call of `getMe`, with which a new client begins. */
  greet(): void {
    this.#listening = false;
  }

  protected endPoll(answer: Raw): void {
    this.#poll?.end(answer);
  }

  /** Answers at once if any update is unconfirmed, however often it was given before. */
  async getUpdates({ offset = 0, limit = 100, timeout = 0, allowed_updates: allowed }: Fields): Promise<Raw> {
    this.endPoll(botError(409, 'Conflict: terminated by other getUpdates request'));
    if (Array.isArray(allowed)) this.#allowed = allowed;
    const done = this.updates.filter((update) => update.update_id < Number(offset));
    this.updates = this.updates.filter((update) => !done.includes(update));
    for (const { update_id: id, message } of done) {
      this.confirmed.add(id);
      if (message) this.acknowledged.add(String(message.message_id));
    }
    if (!this.#listening) this.connections.add(this.connections.items.length + 1);
    this.#listening = true;
    // Telegram's server holds a short poll for 3 s if it repeats the offset of one less than 3 s before.
    const repeats = offset === this.#previous.offset && performance.now() - this.#previous.at < 3000;
    this.#previous = { offset: Number(offset), at: performance.now() };
    const seconds = Math.max(Number(timeout), repeats ? 3 : 0);
    const ended =
      this.updates.length > 0
        ? undefined
        : await new Promise<Raw | undefined>((end, reject) => {
            this.#poll = { end, cut: () => reject(new Error('The connection is broken.')) };
            setTimeout(() => end(undefined), seconds * 1000).unref();
          });
    const waiting = this.updates.filter((update) => update.update_id >= Number(offset));
    return ended ?? ok(waiting.slice(0, Math.min(100, Number(limit))));
  }
}
