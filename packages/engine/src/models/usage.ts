import type { Page, Price, UsageQuery, UsageRow } from '@kith/contracts';
import type { Usage } from '@kith/models';
import * as store from '@kith/store';
import { z } from 'zod';
import type { Engine } from '../engine.ts';
import { invalidCursor, NUMBER_CURSOR, readCursor, TEXT_CURSOR, toPage } from '../paging.ts';

/** Cache writes are a part of `inputTokens`, and show only in the cost, as seconds and characters do. */
export type Tally = Required<Omit<Usage, 'cacheWriteTokens' | 'seconds' | 'characters'>> & {
  calls: number;
  cost: number;
};

export const NOTHING: Tally = { calls: 0, inputTokens: 0, cachedTokens: 0, outputTokens: 0, images: 0, cost: 0 };

export const rounded = (cost: number): number => Number(cost.toFixed(10));

export function tallied(
  sum: Tally,
  { inputTokens, outputTokens, cachedTokens = 0, cacheWriteTokens = 0, images = 0, seconds = 0, characters = 0 }: Usage,
  price: Price | undefined,
): Tally {
  const { input = 0, cachedInput = input, cacheWrite = input, output = 0, image = 0, call = 0 } = price ?? {};
  const cached = Math.min(cachedTokens, inputTokens);
  const written = Math.min(cacheWriteTokens, inputTokens - cached);
  const inputCost = (inputTokens - cached - written) * input + cached * cachedInput + written * cacheWrite;
  const audioCost = (seconds / 60) * (price?.minute ?? 0) + (characters / 1e6) * (price?.characters ?? 0);
  return {
    calls: sum.calls + 1,
    inputTokens: sum.inputTokens + inputTokens,
    cachedTokens: sum.cachedTokens + cached,
    outputTokens: sum.outputTokens + outputTokens,
    images: sum.images + images,
    cost: rounded(sum.cost + (inputCost + outputTokens * output) / 1e6 + images * image + audioCost + call),
  };
}

const OFFSET = NUMBER_CURSOR.min(0).max(2 ** 31);

/** A cursor is a place's offset and leading values. The first release gave out the offset alone. */
const USAGE_CURSOR = z.tuple([OFFSET], TEXT_CURSOR.or(z.literal(''))).or(OFFSET);

export async function listUsage({ db }: Engine, query: UsageQuery): Promise<Page<UsageRow>> {
  const [offset, ...from] = [readCursor(query.cursor, USAGE_CURSOR) ?? 0].flat() as [number, ...string[]];
  if (from.length > 0 && from.length !== store.leadingFields(query).length) throw invalidCursor();
  const rows = await store.listUsage(db, query, { from, offset }, query.limit + 1);
  const next = store.placeAfter(query, { from, offset }, rows.slice(0, query.limit));
  return toPage(
    rows,
    query.limit,
    () => [next.offset, ...next.from],
    (row) => ({ ...row, cost: rounded(row.cost) }),
  );
}
