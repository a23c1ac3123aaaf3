import { z } from 'zod';
import { Metadata, Timestamp } from './fields.ts';

export const VersionNumber = z.coerce
  .number('Must be a whole number')
  .int()
  .min(1)
  .max(2 ** 31 - 1);

export const VersionCause = z.enum(['created', 'changed', 'prepared', 'restored', 'imported', 'image', 'rule']);
export type VersionCause = z.output<typeof VersionCause>;

export const PersonaVersion = z
  .object({
    version: z.number().int(),
    at: Timestamp,
    cause: VersionCause.describe('`prepared` is what a model made from the seed. `rule` is an accepted proposal.'),
    restoredFrom: z.number().int().nullable(),
    changed: z.array(z.string()).describe('The fields that differ from the version before.'),
  })
  .meta({ id: 'PersonaVersion' });
export type PersonaVersion = z.output<typeof PersonaVersion>;

export const ComparedVersion = PersonaVersion.extend({
  persona: Metadata.describe("The persona at that version, as Kith's own file without added facts and days."),
  against: z.number().int().nullable().describe('The version that `changes` start from.'),
  changes: z.array(z.object({ field: z.string(), before: z.unknown(), after: z.unknown() })),
}).meta({ id: 'ComparedVersion' });
export type ComparedVersion = z.output<typeof ComparedVersion>;
