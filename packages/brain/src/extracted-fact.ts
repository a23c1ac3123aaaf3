// This file parses a fact that a model extracted during sleep. A server that does not enforce the schema lets many
// shapes through, so each is accepted.
import { z } from 'zod';
import { listOf } from './lists.ts';
import { dateOrNull, flag } from './loose.ts';

/** Returns the ids with this letter in a value such as ["m1"], "m1, M2" or 3. A bare number gets the letter. */
function idsIn(value: unknown, letter: 'm' | 'f'): string[] {
  const written = JSON.stringify(value ?? '').slice(0, 2000);
  return [...written.toLowerCase().matchAll(/(?<![a-z\d])([a-z]?)(\d{1,4})\b/g)]
    .filter(([, given]) => !given || given === letter)
    .map(([, , number]) => `${letter}${Number(number)}`);
}

const factId = z.preprocess((value) => idsIn(value, 'f')[0] ?? null, z.string().nullable()).catch(null);

const sideOf = (about: unknown): string =>
  typeof about === 'string' && /^(?:the )?(?:persona|character|assistant)$/i.test(about) ? 'persona' : 'user';

/** The sources come first, so that a model writes the fact from a message and not the other way round. */
const Fields = z.object({
  sources: z
    .preprocess((value) => idsIn(value, 'm'), listOf(z.string(), { minItems: 1, maxItems: 8 }))
    .catch([])
    .describe('The ids of the messages that say it'),
  about: z.preprocess(sideOf, z.enum(['user', 'persona'])).catch('user'),
  text: z.string().catch(''),
  topics: z
    .preprocess((value) => (typeof value === 'string' ? value.split(',') : value), listOf(z.string(), { maxItems: 3 }))
    .catch([]),
  alias: z.string().nullable().catch(null).describe('What else the user calls the first topic'),
  important: flag,
  runningJoke: flag,
  repeats: factId.describe('The id of a known fact that says the same'),
  supersedes: factId.describe('The id of a known fact that this makes untrue'),
  eventDate: dateOrNull.describe('The day of an upcoming event, YYYY-MM-DD'),
});

const asObject = (fact: unknown): unknown =>
  typeof fact === 'object' && fact !== null && !Array.isArray(fact) ? fact : { text: fact };

/**
 * Parsing a fact never fails, so an unusable fact does not lose the others. Sleep counts the facts that have no text or
 * no source.
 */
export const ExtractedFact = z.preprocess(asObject, Fields);
export type ExtractedFact = z.output<typeof ExtractedFact>;

/** A room's fact names its speaker. It has no alias, since "my sister" is somebody else for each of them. */
export const RoomFact = z.preprocess(
  asObject,
  z.object({
    sources: Fields.shape.sources,
    who: z.string().catch('').describe('The name of the speaker that it is about'),
    ...Fields.omit({ sources: true, about: true, alias: true }).shape,
  }),
);
export type RoomFact = z.output<typeof RoomFact>;
