import { setImmediate as nextTick } from 'node:timers/promises';

/** Indexing this many characters takes some milliseconds. */
const AT_ONCE = 8000;

/** Indexes many texts, and lets other work run in between. Call it before a lock is taken. */
export async function indexInTurns<Item extends { text: string }>(
  items: Item[],
  index: (item: Item) => number[],
): Promise<(Item & { terms: number[] })[]> {
  const indexed = [];
  let done = 0;
  for (const item of items) {
    indexed.push({ ...item, terms: index(item) });
    // The date's terms cost about as much as a short sentence.
    done += item.text.length + 100;
    if (done < AT_ONCE) continue;
    done = 0;
    await nextTick();
  }
  return indexed;
}
