import { z } from 'zod';
import { Mode } from './availability.ts';
import { MetadataInput, text } from './fields.ts';
import { LIMITS } from './limits.ts';

export const Activity = z.enum([
  'sleep',
  'work',
  'study',
  'job_search',
  'travel',
  'commute',
  'rest',
  'meal',
  'exercise',
  'errand',
  'social',
  'free',
]);
export type Activity = z.infer<typeof Activity>;

export const Weekday = z.enum(['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun']);
export type Weekday = z.infer<typeof Weekday>;

const TIME_HINT = 'Must be a local time such as 07:30';

export const Block = z.strictObject({
  start: z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, TIME_HINT),
  end: z
    .string()
    .regex(/^(([01]\d|2[0-3]):[0-5]\d|24:00)$/, TIME_HINT)
    .describe('An end at or before the start is on the next day.'),
  activity: Activity,
  mode: Mode.optional().describe("The activity's usual mode, if left out."),
  title: text(LIMITS.label).optional(),
  description: text(LIMITS.text).optional(),
  metadata: MetadataInput.optional(),
});
export type Block = z.output<typeof Block>;

export const Routine = z
  .array(Block.extend({ days: z.array(Weekday).min(1).optional().describe('Every day, if left out.') }))
  .max(200)
  .describe('The usual week. It holds on each day that has no plan; gaps are free time.');
export type Routine = z.output<typeof Routine>;
