// Bulk work goes in short pieces with rests between them. The embedded database has one connection and shares the
// process's thread, so a long transaction would keep every other user waiting.
import { setTimeout as sleep } from 'node:timers/promises';

/** This many characters are indexed and stored in a few tens of milliseconds. */
const BATCH_COST = 12_000;

/** A piece may have been slow because it waited, so a rest is never longer than this. */
const LONGEST_REST_MS = 100;

/** Keeps the order. `costOf` counts in characters, and an item that costs more than a batch gets one to itself. */
export function inBatches<T>(items: T[], costOf: (item: T) => number): T[][] {
  const batches: T[][] = [];
  let room = -1;
  for (const item of items) {
    const cost = costOf(item);
    if (cost > room) {
      batches.push([]);
      room = BATCH_COST;
    }
    batches.at(-1)?.push(item);
    room -= cost;
  }
  return batches;
}

/** Maps items whose mapping is slow, such as indexing, with a rest after each batch. */
export async function mapInBatches<T, Mapped>(
  items: T[],
  costOf: (item: T) => number,
  map: (item: T) => Mapped,
): Promise<Mapped[]> {
  const mapped: Mapped[] = [];
  for (const batch of inBatches(items, costOf)) await thenRest(async () => mapped.push(...batch.map(map)));
  return mapped;
}

/** Rests as long as the piece took. Without that, each of a turn's dozen queries would wait for one piece. */
export async function thenRest<T>(piece: () => Promise<T>): Promise<T> {
  const started = performance.now();
  const result = await piece();
  await sleep(Math.min(performance.now() - started, LONGEST_REST_MS));
  return result;
}
