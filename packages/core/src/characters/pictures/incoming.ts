import { joined } from '../bytes.ts';

/** A file that arrives in pieces, of which only the newest is held. Its source may overwrite a piece with the next. */
export class Incoming {
  readonly #source: AsyncIterator<Uint8Array>;
  #held: Uint8Array = new Uint8Array();

  constructor(source: AsyncIterable<Uint8Array>) {
    this.#source = source[Symbol.asyncIterator]();
  }

  /** Gives the next bytes without moving on. They are at least `count`, unless the file ends first. */
  async peek(count: number): Promise<Uint8Array> {
    while (this.#held.length < count) {
      this.#held = joined([this.#held]);
      const { done, value } = await this.#source.next();
      if (done) break;
      this.#held = this.#held.length > 0 ? joined([this.#held, value]) : value;
    }
    return this.#held;
  }

  /** Gives the next `count` bytes in pieces, or as many as are left. */
  async *pass(count: number): AsyncGenerator<Uint8Array, void> {
    for (let left = count; left > 0; ) {
      const piece = (await this.peek(1)).subarray(0, left);
      if (piece.length === 0) return;
      this.#held = this.#held.subarray(piece.length);
      left -= piece.length;
      yield piece;
    }
  }

  async skip(count: number): Promise<void> {
    for await (const _ of this.pass(count));
  }
}
