import type { Bot } from '../bot.ts';
import { type Cursor, cursorOf } from '../cursors.ts';
import { botNameOf, channelKeyOf } from '../names.ts';
import { keyOf } from '../outbound/write.ts';
import type { Incoming } from '../platform.ts';
import { KeyedQueue } from '../queue.ts';

/** A page is one cursor, which has room for its number and this many marks. */
const MARKS_A_PAGE = 18;
const MARK_LENGTH = 12;
/** A new page takes the place of the oldest. The others then still have over 1,000 marks. */
const PAGES = 57;

interface Page {
  number: number;
  marks: string[];
  /** How many of the marks Kith has. */
  stored: number;
}

/**
 * Keeps a hash of each of a bot's last 1,000 settled messages. A platform gives messages again after a restart, and Kith
 * cannot tell a repeat once their user is erased or their chat deleted.
 */
export class Marks {
  readonly #pages: Page[] = [];
  readonly #writes = new KeyedQueue();
  #newest: Page | undefined;

  constructor(private readonly bot: Bot) {}

  async load(): Promise<void> {
    for (let slot = 0; slot < PAGES; slot++) {
      const [number, ...marks] = (await this.#cursorOf(slot).read())?.split(' ') ?? [];
      if (number === undefined) return;
      const page = { number: Number(number), marks, stored: marks.length };
      this.#pages.push(page);
      if (page.number > (this.#newest?.number ?? -1)) this.#newest = page;
    }
  }

  has(message: Incoming): boolean {
    const mark = this.#markOf(message);
    return this.#pages.some(({ marks }) => marks.includes(mark));
  }

  /** Resolves once Kith has the mark. Marks that are added during a write share the next one. */
  add(message: Incoming): Promise<void> {
    const page = this.#pageWithRoom();
    page.marks.push(this.#markOf(message));
    // One queue for all pages leaves no gap among them, at which `load` would stop.
    return this.#writes.run('', async () => {
      const { number, marks, stored } = page;
      if (stored === marks.length) return;
      page.stored = marks.length;
      await this.#cursorOf(number % PAGES).write([number, ...marks].join(' '), { lastTry: true });
    });
  }

  #pageWithRoom(): Page {
    if (this.#newest && this.#newest.marks.length < MARKS_A_PAGE) return this.#newest;
    this.#newest = { number: (this.#newest?.number ?? -1) + 1, marks: [], stored: 0 };
    this.#pages[this.#newest.number % PAGES] = this.#newest;
    return this.#newest;
  }

  #markOf({ address, messageId }: Incoming): string {
    return keyOf(this.bot, channelKeyOf(address), messageId).slice(0, MARK_LENGTH);
  }

  #cursorOf(slot: number): Cursor {
    return cursorOf(this.bot, `${botNameOf(this.bot)}:marks:${slot}`);
  }
}
