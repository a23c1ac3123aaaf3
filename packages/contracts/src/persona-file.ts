// Kith's own character file. Its top level is what the operator gave, and `generated` is what Kith made of that.
import { z } from 'zod';
import { Examples } from './character.ts';
import { DateInput, filledText, Id, InstantInput, text } from './fields.ts';
import { LIMITS } from './limits.ts';
import { LACKS_KEYS, LoreFields, lacksKeys, loreOf } from './lore.ts';
import { PictureDescription, PictureName } from './persona-media.ts';
import { NewPersona, Style } from './personas.ts';
import { DayEdit, Routine } from './schedule.ts';
import { iso } from './time.ts';

/** Rises when a file gets a field that an older Kith refuses. */
export const FILE_REVISION = 4;

/** Each version of a persona holds all the facts of its seed, so a file may bring only this many, of this total length. */
const SEED_FACTS = { count: 5000, characters: 1_000_000 };

/** A model's answer, or a block's title and description together, can be longer than a text that the API takes. */
const MadeText = filledText(2 * LIMITS.text);

/** An instant stays text, so that a parsed file can be written again. YAML allows a space in place of the `T`. */
const Time = z
  .preprocess((at) => (typeof at === 'string' ? at.replace(' ', 'T') : at), InstantInput)
  .transform((at) => iso(at));

const UPGRADE = 'Is a format that this Kith does not know. Upgrade Kith';
const TOO_MANY_FACTS = `Too many: the limit is ${LIMITS.fileFacts} facts`;

const LastingFact = z.strictObject({
  text: filledText(LIMITS.text),
  topics: z.array(filledText(LIMITS.id)).max(20).default([]),
  pinned: z.boolean().default(false),
  clientId: Id.optional(),
  ...LoreFields.shape,
});

/** Makes a list of facts, none of which has secondary keys alone. */
const listOf = <Fact extends z.ZodType<LoreFields>>(fact: Fact): z.ZodArray<Fact> =>
  z
    .array(fact.refine((given) => !lacksKeys(given), { path: ['secondaryKeys'], error: LACKS_KEYS }))
    .max(LIMITS.fileFacts, TOO_MANY_FACTS);

const placing = {
  at: Time.optional().describe('When it was learned.'),
  place: z.number().int().min(0).optional().describe("How many of the persona's facts were stored before it."),
};

const ExpiringFact = LastingFact.extend({ until: Time, ...placing });

const LoreFact = LastingFact.extend({ until: Time.optional(), ...placing }).refine((fact) => loreOf(fact) !== null, {
  path: ['keys'],
  error: 'Must have a key, unless the entry is disabled. A fact without keys belongs in `facts`',
});

const MadeFact = LastingFact.omit({ clientId: true })
  .extend({
    text: MadeText,
    origin: z
      .string()
      .regex(/^(seed|plan \d{4}-\d\d-\d\d)$/, 'Must be "seed", or "plan" and a date such as "plan 2027-01-31"')
      .default('seed'),
    until: Time.optional(),
    ...placing,
  })
  .refine(
    (fact) => fact.origin !== 'seed' || loreOf(fact) === null,
    'Is made from the seed, which is in every prompt, so it cannot have keys or be disabled',
  );

const MadeFacts = listOf(MadeFact).refine((facts) => {
  const ofSeed = facts.filter(({ origin }) => origin === 'seed');
  const characters = ofSeed.reduce((sum, fact) => sum + fact.text.length, 0);
  return ofSeed.length <= SEED_FACTS.count && characters <= SEED_FACTS.characters;
}, `Too many from the seed: the limit is ${SEED_FACTS.count} facts, with ${SEED_FACTS.characters} characters in all`);

const FileDay = z.strictObject({
  date: DateInput,
  blocks: DayEdit.shape.blocks.optional(),
  manual: z.boolean().default(false).describe('An operator wrote the blocks, so no plan replaces them.'),
  outline: text(LIMITS.label).optional(),
});

const Generated = z.strictObject({
  ready: z.boolean().default(false).describe('Preparing had ended well.'),
  biography: MadeText.nullable().optional().describe('Left out if the operator gave one.'),
  examples: Examples.default([]),
  style: Style.partial().default({}),
  routine: Routine.optional().describe('Left out if the operator gave one.'),
  facts: MadeFacts.default([]),
  factDates: z
    .array(Time)
    .max(LIMITS.fileFacts, TOO_MANY_FACTS)
    .default([])
    .describe("When each of the file's own `facts` was learned."),
  days: z
    .array(FileDay)
    .max(LIMITS.fileDays, `Too many: the limit is ${LIMITS.fileDays} days`)
    .refine((days) => new Set(days.map(({ date }) => date)).size === days.length, 'Must not have a date twice')
    .default([]),
  madeFrom: NewPersona.pick({ displayName: true, seed: true, hints: true })
    .nullable()
    .default(null)
    .describe('What all this was made from. If the file now says otherwise, an import revises it.'),
});

/**
 * The first release's `kith personas apply` reads exports. It skips an unknown field at the top, but refuses another
 * `kith` or a new field in `facts`. So those two stay as they are, and whatever is new has a field of its own.
 * A fact with keys is read in any list, but is exported under `lore`, which that release skips and so cannot give away.
 */
export const PersonaFile = NewPersona.omit({ generateImage: true }).extend({
  kith: z.preprocess((format) => (format === '1' ? 1 : format), z.literal(1, UPGRADE)).default(1),
  /** An import into the first release names each unknown field, so the name of this one tells its reader what to do. */
  upgradeKithIfUnknown: z.coerce.number(UPGRADE).max(FILE_REVISION, UPGRADE).optional(),
  facts: listOf(z.preprocess((fact) => (typeof fact === 'string' ? { text: fact } : fact), LastingFact)).default([]),
  expiringFacts: listOf(ExpiringFact).optional(),
  lore: listOf(LoreFact).optional(),
  galleryNotIncluded: z
    .array(z.strictObject({ name: PictureName, description: PictureDescription }))
    .max(LIMITS.galleryPictures)
    .optional()
    .describe('The pictures that its gallery had. A file has no room for their bytes.'),
  generated: Generated.optional(),
});
export type PersonaFile = z.output<typeof PersonaFile>;
