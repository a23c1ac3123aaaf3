import { z } from 'zod';
import { InstantInput, Timestamp, text } from './fields.ts';
import { LIMITS } from './limits.ts';

export const Mode = z.enum(['online', 'do_not_disturb', 'offline']);
export type Mode = z.infer<typeof Mode>;

const Source = z.enum(['default', 'schedule', 'manual', 'tool']);
export type AvailabilitySource = z.infer<typeof Source>;

export const Availability = z
  .object({
    mode: Mode,
    reason: z.string().nullable(),
    source: Source,
    from: Timestamp.nullable(),
    until: Timestamp.nullable(),
  })
  .meta({ id: 'Availability' });
export type Availability = z.infer<typeof Availability>;

export const Outlook = z.object({ current: Availability, next: Availability.nullable() }).meta({ id: 'Outlook' });
export type Outlook = z.infer<typeof Outlook>;

export const Override = Availability.extend({ id: z.string() }).meta({ id: 'Override' });
export type Override = z.infer<typeof Override>;

export const NewOverride = z.strictObject({
  mode: Mode,
  reason: text(LIMITS.label).nullish(),
  from: InstantInput.nullish().describe('Now, if left out.'),
  until: InstantInput.nullish().describe('Until it is deleted, if left out.'),
});
export type NewOverride = z.output<typeof NewOverride>;
