// What an operator writes of a persona besides its seed: how it texts, and what its prompt says.
import { z } from 'zod';
import { BoundedObject, filledText, text } from './fields.ts';
import { LIMITS } from './limits.ts';
import { ModelChoices, Sampling } from './models.ts';

const most = (count: number, what: string): [number, string] => [count, `Too many: the limit is ${count} ${what}`];

export const Example = z.strictObject({
  user: filledText(LIMITS.hint).optional().describe('What the persona answers. Without it, the persona writes first.'),
  persona: z
    .array(filledText(LIMITS.hint))
    .min(1, 'Must have a text')
    .max(...most(LIMITS.exampleTexts, 'texts')),
});
export type Example = z.output<typeof Example>;

const lengthOfExample = ({ user = '', persona }: Example): number => [...(user + persona.join(''))].length;

export const Examples = z
  .array(Example)
  .max(...most(LIMITS.examples, 'examples'))
  .refine((examples) => examples.reduce((sum, example) => sum + lengthOfExample(example), 0) <= LIMITS.text, {
    error: `Too long: the limit is ${LIMITS.text} characters for all examples together`,
    when: ({ issues }) => issues.length === 0,
  });

export const Greetings = z.array(filledText(LIMITS.text)).max(...most(LIMITS.greetings, 'greetings'));

export const Rule = filledText(LIMITS.label);
export const Rules = z.array(Rule).max(...most(LIMITS.rules, 'rules'));

export const PromptSections = z
  .strictObject({
    manner: text(LIMITS.section).describe(
      "Replaces Kith's advice on how to write. `{{original}}` stands for that advice.",
    ),
    scenario: text(LIMITS.section).describe('Where the chat takes place, and what the two are to each other.'),
    note: z
      .strictObject({ text: filledText(LIMITS.hint), depth: z.number().int().min(0).max(100).default(4) })
      .describe('A text that stands in the chat, `depth` messages before its end.'),
    postHistory: text(LIMITS.section).describe('Comes after the chat.'),
  })
  .partial();
export type PromptSections = z.output<typeof PromptSections>;

export const USUAL_TALKATIVENESS = 0.5;

export const InRooms = z
  .strictObject({
    nicknames: z
      .array(filledText(LIMITS.phrase))
      .max(...most(LIMITS.nicknames, 'nicknames'))
      .describe('Further names that it answers to.'),
    keywords: z
      .array(filledText(LIMITS.phrase))
      .max(...most(LIMITS.keywords, 'keywords'))
      .describe('It may take up a line for nobody that has one of these words or phrases.'),
    talkativeness: z
      .number()
      .min(0)
      .max(1)
      .describe(`How readily it takes up a line for nobody: ${USUAL_TALKATIVENESS} if left out, and never at 0.`),
  })
  .partial();
export type InRooms = z.output<typeof InRooms>;

/** The name of a variant or a tier. */
export const GroupName = z
  .string()
  .regex(/^[A-Za-z0-9][\w.-]{0,63}$/, 'Must be up to 64 letters, digits, dots and dashes, the first a letter or digit');

export const Variant = z.strictObject({
  weight: z.number().min(0).max(1e6).describe('Its share of new conversations. At 0 it gets only those set to it.'),
  prompt: PromptSections.optional().describe("Each section that is given replaces the persona's."),
  sampling: Sampling.optional(),
  models: ModelChoices.optional(),
});
export type Variant = z.output<typeof Variant>;

export const Variants = z
  .record(GroupName, Variant, {
    error: (issue) => (issue.code === 'invalid_key' ? issue.issues[0]?.message : undefined),
  })
  .refine((variants) => Object.keys(variants).length <= LIMITS.variants, most(LIMITS.variants, 'variants')[1]);
export type Variants = z.output<typeof Variants>;

export const StateSchema = BoundedObject.describe(
  "A JSON Schema of an object, with defaults. Each conversation's `state` fits it.",
);

/** How the conversations of one variant have gone. */
export const VariantResult = z
  .object({
    name: z.string().nullable().describe('Null for what was said under no variant.'),
    weight: z.number().nullable().describe('Null if the persona has no such variant now.'),
    conversations: z.number().int(),
    replies: z.number().int().describe('Calls of the `conversation` model.'),
    up: z.number().int(),
    down: z.number().int(),
    tokens: z.number().int(),
    cost: z.number(),
  })
  .meta({ id: 'VariantResult' });
export type VariantResult = z.output<typeof VariantResult>;
