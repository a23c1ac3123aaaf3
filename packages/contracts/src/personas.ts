import { z } from 'zod';
import { Country, filledText, Id, Locale, Metadata, MetadataInput, Timestamp, TimeZone } from './fields.ts';
import { LIMITS } from './limits.ts';
import { ModelChoices } from './models.ts';
import { Routine } from './schedule.ts';
import { Budget } from './usage.ts';

export const Pace = z.enum(['instant', 'brisk', 'human']);
export type Pace = z.infer<typeof Pace>;

const Disclosure = z.enum(['message', 'host']).describe('`host` if your own interface tells users that this is an AI.');
const MemoryMode = z.enum(['auto', 'explicit', 'off']);

const settings = {
  displayName: filledText(LIMITS.id),
  seed: filledText(LIMITS.seed).describe('Who the persona is, in free text.'),
  timezone: TimeZone,
  locale: Locale,
  country: Country.nullable(),
  pace: Pace,
  routine: Routine.nullable(),
  openers: z.boolean(),
  memory: MemoryMode,
  disclosure: Disclosure,
  models: ModelChoices.describe('Its own model for any purpose, in place of the configured one.'),
  budget: Budget.nullable().describe('What it may spend in a UTC day. Null follows `budgets.persona` of the config.'),
  metadata: MetadataInput,
};

export const NewPersona = z.strictObject({
  id: Id.refine((id) => id !== '.' && id !== '..', 'Cannot be part of a URL').optional(),
  ...settings,
  timezone: settings.timezone.default('UTC'),
  locale: settings.locale.default('en'),
  country: settings.country.default(null),
  pace: settings.pace.default('brisk'),
  routine: settings.routine.default(null),
  openers: settings.openers.default(false),
  memory: settings.memory.default('auto'),
  disclosure: settings.disclosure.default('message'),
  models: settings.models.default({}),
  budget: settings.budget.default(null),
  metadata: settings.metadata.default({}),
});
export type NewPersona = z.output<typeof NewPersona>;

export const PersonaChange = z.strictObject({ ...settings, paused: z.boolean() }).partial();
export type PersonaChange = z.output<typeof PersonaChange>;

export const Persona = z
  .object({
    id: z.string(),
    status: z.enum(['preparing', 'ready', 'failed']),
    failure: z.string().nullable().describe('Why preparing failed. The persona still answers, from its seed.'),
    ...settings,
    biography: z.string().nullable(),
    routine: Routine,
    metadata: Metadata,
    paused: z.boolean(),
    createdAt: Timestamp,
  })
  .meta({ id: 'Persona' });
export type Persona = z.output<typeof Persona>;
