import { z } from 'zod';
import { GroupName } from './character.ts';
import { DateInput, Id, pageQuery } from './fields.ts';
import { PURPOSES } from './models.ts';

/** What may be spent in one UTC day. Either figure stops the calls. */
export const Budget = z.strictObject({
  cost: z.number().min(0).optional().describe('In the currency of the configured prices.'),
  tokens: z.number().int().min(0).optional().describe('Input and output together.'),
});
export type Budget = z.output<typeof Budget>;

const USAGE_GROUPS = ['day', 'persona', 'user', 'purpose', 'model', 'variant'] as const;
export type UsageGroup = (typeof USAGE_GROUPS)[number];

export const UsageQuery = z.strictObject({
  from: DateInput.optional().describe('The first UTC day.'),
  until: DateInput.optional().describe('The last UTC day.'),
  personaId: Id.optional(),
  userId: Id.optional(),
  purpose: z.enum(PURPOSES).optional(),
  variant: GroupName.optional(),
  groupBy: z
    .string()
    .default('day,persona,user,purpose')
    .transform((list) => list.split(/[\s,]+/).filter(Boolean))
    .pipe(z.array(z.enum(USAGE_GROUPS)))
    .describe(`Any of ${USAGE_GROUPS.join(', ')}, parted by commas. Empty gives one total.`),
  ...pageQuery,
});
export type UsageQuery = z.output<typeof UsageQuery>;

const count = z.number().int();

export const UsageRow = z
  .object({
    day: z.string().optional(),
    personaId: z.string().optional().describe("Empty for a collection's own calls."),
    userId: z.string().nullable().optional().describe("Null for a persona's own work, and for erased users."),
    purpose: z.string().optional(),
    model: z.string().optional(),
    variant: z.string().nullable().optional().describe('Null for a call that was made under no variant.'),
    calls: count,
    inputTokens: count,
    cachedTokens: count.describe('A part of `inputTokens`.'),
    outputTokens: count,
    images: count,
    cost: z.number().describe('Models without a configured price count as 0.'),
  })
  .meta({ id: 'Usage' });
export type UsageRow = z.output<typeof UsageRow>;
