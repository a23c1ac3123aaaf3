import { Id, KithError, type Page } from '@kith/contracts';
import { z } from 'zod';

export interface PageQuery {
  limit: number;
  cursor?: string | undefined;
}

export const ID_CURSOR = z.string().regex(/^\w+$/);
export const TEXT_CURSOR = Id;
export const NUMBER_CURSOR = z.number().int();

export const invalidCursor = (): KithError =>
  new KithError('invalid_cursor', 'The cursor is not one that this list gave out.');

export function readCursor<T>(cursor: string | undefined, schema: z.ZodType<T>): T | undefined {
  if (cursor === undefined) return undefined;
  try {
    return schema.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
  } catch {
    throw invalidCursor();
  }
}

export const toCursor = (place: unknown): string => Buffer.from(JSON.stringify(place)).toString('base64url');

/**
 * Makes a page. Read `rows` with a limit of one more than the page, since the extra row shows whether another page
 * follows.
 */
export function toPage<Row, Item>(
  rows: Row[],
  limit: number,
  placeOf: (row: Row) => unknown,
  show: (row: Row) => Item,
): Page<Item> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  const nextCursor = last === undefined ? null : toCursor(placeOf(last));
  return { data: rows.slice(0, limit).map(show), nextCursor };
}
