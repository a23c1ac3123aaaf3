import { Activity } from '@kith/contracts';
import { z } from 'zod';

/** A block as a model is asked for it. Times and activities are repaired afterwards, so any text passes. */
export const RoughBlock = z.object({
  start: z.string().catch('').describe('Local time, HH:MM'),
  end: z.string().catch('').describe('Local time, HH:MM. May be on the next day.'),
  activity: z
    .string()
    .catch('free')
    .describe(`One of: ${Activity.options.join(', ')}`),
  title: z.string().nullable().catch(null).describe('A few words on what exactly'),
});
export type RoughBlock = z.output<typeof RoughBlock>;

export const PlannedBlock = RoughBlock.extend({
  special: z.boolean().catch(false).describe('True only for something out of the ordinary, worth remembering'),
});
export type PlannedBlock = z.output<typeof PlannedBlock>;
