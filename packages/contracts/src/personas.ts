import { z } from 'zod';
import { Examples, Greetings, InRooms, PromptSections, Rules, StateSchema, Variants } from './character.ts';
import { Country, filledText, Locale, Metadata, MetadataInput, PathId, Timestamp, TimeZone, text } from './fields.ts';
import { CollectionIds } from './knowledge.ts';
import { LIMITS } from './limits.ts';
import { ModelChoices, Sampling } from './models.ts';
import { PersonaMedia } from './persona-media.ts';
import { Routine } from './schedule.ts';
import { Budget } from './usage.ts';

export const Pace = z.enum(['instant', 'brisk', 'human']);
export type Pace = z.infer<typeof Pace>;

const Disclosure = z.enum(['message', 'host']).describe('`host` if your own interface tells users that this is an AI.');
const MemoryMode = z.enum(['auto', 'explicit', 'off']);

const Hint = z.union([text(LIMITS.hint), z.array(text(LIMITS.label)).max(50)], 'Must be text or a list of texts');

export const Hints = z
  .strictObject({ personality: Hint, history: Hint, values: Hint, likes: Hint, dislikes: Hint, relationships: Hint })
  .partial();
export type Hints = z.output<typeof Hints>;

export const Style = z.strictObject({
  description: text(LIMITS.hint).describe('How the persona texts.'),
  bubbles: z
    .enum(['sentence', 'message'])
    .describe(
      '`sentence` cuts a message at its line breaks, and a long one between sentences. `message` keeps each whole.',
    ),
  prose: z.enum(['chat', 'roleplay']).describe('`chat` is plain texts. `roleplay` keeps narration and markup.'),
  speed: z.number().min(0.25).max(4).describe('2 answers and types twice as fast as the usual person.'),
});
export type Style = z.output<typeof Style>;

export const USUAL_STYLE: Style = { description: '', bubbles: 'sentence', prose: 'chat', speed: 1 };

const settings = {
  displayName: filledText(LIMITS.id),
  seed: filledText(LIMITS.seed).describe('Who the persona is, in free text.'),
  hints: Hints,
  biography: filledText(LIMITS.text)
    .nullable()
    .describe('One that you give is never rewritten. Null has it made from the seed.'),
  examples: Examples.describe('How the persona texts. With none, some are made from the seed.'),
  greetings: Greetings.describe('First messages. Opening a conversation with `greet` sends one.'),
  prompt: PromptSections,
  rules: Rules.describe('Short rules for every reply. Accepting a proposal adds one.'),
  sampling: Sampling.describe('For replies. What is left out follows `sampling.conversation` of the config.'),
  variants: Variants,
  state: StateSchema.nullable(),
  style: Style.partial().describe('What is left out is made from the seed.'),
  timezone: TimeZone,
  locale: Locale,
  country: Country.nullable(),
  pace: Pace,
  routine: Routine.nullable(),
  openers: z.boolean().describe('Whether it writes first, to users who have written before.'),
  memory: MemoryMode,
  collections: CollectionIds.describe('The ids of the collections of documents that it draws on.'),
  inRooms: InRooms.describe('When it speaks in a room.'),
  media: PersonaMedia.describe('What it may send besides text.'),
  disclosure: Disclosure,
  models: ModelChoices.describe('Its own model for any purpose, in place of the configured one.'),
  budget: Budget.nullable().describe('What it may spend in a UTC day. Null follows `budgets.persona` of the config.'),
  metadata: MetadataInput,
};

export const PersonaId = PathId;

export const NewPersona = z.strictObject({
  id: PersonaId.optional(),
  ...settings,
  hints: settings.hints.default({}),
  biography: settings.biography.default(null),
  examples: settings.examples.default([]),
  greetings: settings.greetings.default([]),
  prompt: settings.prompt.default({}),
  rules: settings.rules.default([]),
  sampling: settings.sampling.default({}),
  variants: settings.variants.default({}),
  state: settings.state.default(null),
  style: settings.style.default({}),
  timezone: settings.timezone.default('UTC'),
  locale: settings.locale.default('en'),
  country: settings.country.default(null),
  pace: settings.pace.default('brisk'),
  routine: settings.routine.default(null),
  openers: settings.openers.default(false),
  memory: settings.memory.default('auto'),
  collections: settings.collections.default([]),
  inRooms: settings.inRooms.default({}),
  media: settings.media.default({}),
  disclosure: settings.disclosure.default('message'),
  models: settings.models.default({}),
  budget: settings.budget.default(null),
  metadata: settings.metadata.default({}),
  generateImage: z.boolean().default(false).describe('Draw a profile image. It needs an `image` model.'),
});
export type NewPersona = z.output<typeof NewPersona>;

export const PersonaChange = z.strictObject({ ...settings, paused: z.boolean() }).partial();
export type PersonaChange = z.output<typeof PersonaChange>;

export const Persona = z
  .object({
    id: z.string(),
    version: z.number().int().describe('Rises with each change to the persona. It is also the `ETag`.'),
    status: z.enum(['preparing', 'ready', 'failed']),
    failure: z.string().nullable().describe('Why preparing failed. The persona still answers, from its seed.'),
    ...settings,
    biography: z.string().nullable(),
    generated: z
      .array(z.enum(['biography', 'examples', 'routine', 'style.description', 'style.bubbles', 'style.speed']))
      .describe('The fields that were made from the seed. An edit of the seed revises these, and no others.'),
    style: Style,
    routine: Routine,
    imageUrl: z.string().nullable().describe('A path on the gateway.'),
    metadata: Metadata,
    paused: z.boolean(),
    memorySpace: z.string().describe('The name of the IdentityDB space that has its own facts.'),
    createdAt: Timestamp,
  })
  .meta({ id: 'Persona' });
export type Persona = z.output<typeof Persona>;

export const ImportSettings = z
  .strictObject({
    id: PersonaId,
    timezone: TimeZone,
    locale: Locale,
    country: Country,
    pace: Pace,
    openers: z.stringbool(),
  })
  .partial();
export type ImportSettings = z.output<typeof ImportSettings>;
