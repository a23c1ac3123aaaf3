import { z } from 'zod';

/**
 * Makes the schema of a list that a model is asked to keep within bounds. A server that enforces them stops a small
 * model from repeating items until its tokens run out. An answer outside them still passes.
 */
export function listOf<Item extends z.ZodType>(
  item: Item,
  bounds: { minItems?: 1; maxItems: number },
): z.ZodArray<Item> {
  return z.array(item).meta(bounds);
}
