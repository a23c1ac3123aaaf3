import type { Line, Place } from './place.ts';

const PAGE_SIZE = 50;
const TAIL_SIZE = 10;
const LONG_PAGE_SIZE = 200;
/** After an absence in which more than this was said, the thread starts anew at its end. */
const MOST_MISSED = 500;

/**
 * The newest messages of a chat, as Kith lists them. No event is ever added to it: its end is read again and replaced,
 * so it cannot have a gap or a double. The caller runs one read at a time.
 */
export class Thread {
  /** Oldest first. */
  lines: Line[] = [];
  #earlier: string | null = null;

  constructor(private readonly place: Place) {}

  get hasEarlier(): boolean {
    return this.#earlier !== null;
  }

  /** Reads again from the line at index `from` on, and gives the lines that are new. */
  async refresh(from: number): Promise<Line[]> {
    const indexes = new Map(this.lines.map(({ id }, index) => [id, index]));
    const since = this.lines[0]?.at ?? '';
    this.lines = await this.#readBack(from, indexes);
    return this.lines.filter(({ id, at }) => !indexes.has(id) && at >= since);
  }

  async #readBack(from: number, indexes: Map<string, number>): Promise<Line[]> {
    const known = this.lines;
    const [oldest] = known;
    const fresh: Line[] = [];
    let limit = oldest ? Math.min(LONG_PAGE_SIZE, known.length - from + TAIL_SIZE) : PAGE_SIZE;
    for (let cursor: string | undefined; ; limit = LONG_PAGE_SIZE) {
      const { data, nextCursor } = await this.place.page(limit, cursor);
      for (const line of data) {
        const index = indexes.get(line.id);
        fresh.push(line);
        if (index !== undefined && index <= from) return [...known.slice(0, index), ...fresh.reverse()];
      }
      // The oldest known line may have been deleted, and then only its time says that the read has passed it.
      const isPast = !oldest || (fresh.at(-1)?.at ?? '') < oldest.at;
      if (!nextCursor || isPast || fresh.length > known.length + MOST_MISSED) {
        this.#earlier = nextCursor;
        return fresh.reverse();
      }
      cursor = nextCursor;
    }
  }

  async readEarlier(): Promise<void> {
    if (this.#earlier === null) return;
    const { data, nextCursor } = await this.place.page(PAGE_SIZE, this.#earlier);
    this.lines = [...data.reverse(), ...this.lines];
    this.#earlier = nextCursor;
  }
}
