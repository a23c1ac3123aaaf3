import type { Bot } from '../bot.ts';
import { type Cursor, cursorOf } from '../cursors.ts';
import type { ChatId } from '../names.ts';

interface Place {
  /** The `seq` of the last bubble, and how many of its parts were sent. */
  seq: number;
  parts: number;
  /** When the sending of the next part began, if its outcome is not recorded. */
  since?: number | undefined;
}

/** How far a chat has been delivered. It is kept in a cursor, so that a restart sends nothing twice. */
export class Progress {
  readonly #cursor: Cursor;
  #place: Place | undefined;

  constructor(bot: Bot, chat: ChatId) {
    this.#cursor = cursorOf(bot, bot.platform.name, chat);
  }

  /** Gives the place, as it is for the event with this `seq`. */
  async read(seq: number): Promise<Place> {
    // A room that was deleted and made again has the same id and counts anew, so only Kith's copy says what is past.
    if (this.#place && this.#place.seq < seq) return this.#place;
    const [last = 0, parts = 0, since] = (await this.#cursor.read())?.split(':').map(Number) ?? [];
    this.#place = { seq: last, parts, since };
    return this.#place;
  }

  /** Tells whether an event was handled before a restart. */
  async isPast({ seq }: { seq: number }): Promise<boolean> {
    return seq < (await this.read(seq)).seq;
  }

  /** Stores a place. The platform has a part that is recorded as sent, so that keeps trying even while the bot stops. */
  async write(place: Place): Promise<void> {
    const { seq, parts, since } = place;
    this.#place = place;
    await this.#cursor.write([seq, parts, ...(since ? [since] : [])].join(':'), { whileStopping: !since });
  }
}
