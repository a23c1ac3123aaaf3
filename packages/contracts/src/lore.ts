import { z } from 'zod';
import { filledText } from './fields.ts';
import { LIMITS } from './limits.ts';

const Keys = z.array(filledText(LIMITS.id)).max(100);

/** Says when a fact, or an entry of a World Info file, may enter a prompt. */
export const Lore = z.strictObject({
  keys: Keys.describe('It enters a prompt only when one of these is in the latest messages.'),
  secondaryKeys: Keys.optional(),
  secondaryLogic: z.enum(['any', 'all', 'not_any', 'not_all']).optional(),
  caseSensitive: z.boolean().optional(),
  disabled: z.boolean().optional(),
});
export type Lore = z.output<typeof Lore>;
