import { z } from 'zod';
import { Mode } from './availability.ts';
import { DateInput, InstantInput, Metadata, MetadataInput, pageQuery, Timestamp, text } from './fields.ts';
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

const BlockKind = z.enum(['routine', 'special']).describe("A special block becomes a fact of the persona's past.");

export const Block = z.strictObject({
  start: z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, TIME_HINT),
  end: z
    .string()
    .regex(/^(([01]\d|2[0-3]):[0-5]\d|24:00)$/, TIME_HINT)
    .describe('An end at or before the start is on the next day.'),
  activity: Activity,
  mode: Mode.optional().describe("The activity's usual mode, if left out."),
  kind: BlockKind.optional(),
  title: text(LIMITS.label).optional(),
  description: text(LIMITS.text).optional(),
  metadata: MetadataInput.optional(),
});
export type Block = z.output<typeof Block>;

export const Routine = z
  .array(
    Block.omit({ kind: true }).extend({ days: z.array(Weekday).min(1).optional().describe('Every day, if left out.') }),
  )
  .max(200)
  .describe('The usual week. It holds on each day that has no plan; gaps are free time.');
export type Routine = z.output<typeof Routine>;

export const PlanScope = z.enum(['day', 'week', 'month']);
export type PlanScope = z.infer<typeof PlanScope>;

export const PlanRequest = z.strictObject({
  scope: PlanScope.describe('A day or seven days in blocks, or an outline of 30 days that later plans follow.'),
  date: DateInput.optional().describe("The first day. The persona's tomorrow, if left out."),
  instruction: text(LIMITS.text).optional(),
});
export type PlanRequest = z.output<typeof PlanRequest>;

export const DayEdit = z.strictObject({ blocks: z.array(Block).max(288) });

const DayBlock = z.object({
  ...Block.shape,
  mode: Mode,
  kind: BlockKind,
  metadata: Metadata.optional(),
  startsAt: Timestamp,
  endsAt: Timestamp,
});

export const Day = z
  .object({
    date: z.string(),
    source: z.enum(['manual', 'generated', 'routine']),
    outline: z.string().nullable(),
    blocks: z.array(DayBlock),
    calendar: z
      .array(DayBlock)
      .optional()
      .describe("The blocks from the persona's calendar, if it has one. They beat `blocks`."),
  })
  .meta({ id: 'Day' });
export type Day = z.output<typeof Day>;

/** A local date, or an instant. */
export const DayOrInstant = z.union(
  [DateInput, InstantInput],
  'Must be a date such as 2027-01-31, or ISO 8601 with an offset',
);

export const ScheduleQuery = z.strictObject({
  from: DayOrInstant.optional(),
  until: DayOrInstant.optional().describe('The last day to list.'),
  routine: z.stringbool().default(false).describe('Also list the days that have no plan, as the routine fills them.'),
  ...pageQuery,
});
export type ScheduleQuery = z.output<typeof ScheduleQuery>;

export interface SpecialDate {
  /** YYYY-MM-DD */
  date: string;
  name: string;
}

/** Tells the planner which days are not ordinary. By default, these are the public holidays of the persona's country. */
export interface SpecialDateProvider {
  listSpecialDates(range: {
    from: string;
    until: string;
    country: string | null;
    locale: string;
  }): SpecialDate[] | Promise<SpecialDate[]>;
}
