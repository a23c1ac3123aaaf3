// Has the `initialization` model make a profile of a seed, or revise the one that it made before. It runs with no lock.
import {
  clipped,
  type EarlierProfile,
  type Profile,
  prepareTask,
  REPLY_SPEEDS,
  SEED_PIECE,
  seedFactsTask,
} from '@kith/brain';
import { type Example, type Hints, LIMITS, trimTo } from '@kith/contracts';
import { inPieces, layOutWeek, sentencesOf } from '@kith/core';
import { factsFrom } from '@kith/memory';
import type * as store from '@kith/store';
import { ask } from '../models/ask.ts';
import type { Asker } from '../models/call.ts';
import { filledExamples, fillerFor } from '../persona/character.ts';

type Preparer = Asker & { persona: store.WholePersona };

/** What a model made of a seed. */
export type Made = Pick<store.WholePersona, 'biography' | 'madeStyle' | 'madeExamples' | 'routine'>;
export type MadeFacts = Profile['facts'];

/** The model is shown this many facts from the rest of a long seed, and as many that it made before. */
const FACTS_SHOWN = 60;

/** The model is shown this many characters of the sentences that an edit took out. */
const REMOVED_SHOWN = 3000;

/** Tells whether something was made of an earlier seed. A biography says so for a persona that has no `madeFrom`. */
export const wasPrepared = ({ madeFrom, biography, biographyGiven }: store.WholePersona): boolean =>
  madeFrom !== null || (biography !== null && !biographyGiven);

/** Gives a persona's seed as a model reads it. */
export const seedOf = (persona: store.WholePersona, seed = persona.seed): string =>
  fillerFor(persona)(seed, 2 * LIMITS.seed);

function removedFrom(persona: store.WholePersona): string[] {
  const partsOf = ({ seed, hints }: { seed: string; hints: Hints }): string[] => [
    ...sentencesOf(seedOf(persona, seed)),
    ...Object.entries(hints).flatMap(([name, hint]) => [hint].flat().map((text) => `${name}: ${text}`)),
  ];
  const kept = new Set(partsOf(persona));
  let size = 0;
  return partsOf(persona.madeFrom ?? persona)
    .filter((part) => !kept.has(part))
    .map((part) => clipped(part, 500))
    .filter((part) => {
      size += part.length;
      return size <= REMOVED_SHOWN;
    });
}

async function earlierProfile({ engine, persona }: Preparer): Promise<EarlierProfile> {
  const facts = await factsFrom(engine.db, persona.key, 'seed');
  return {
    removed: removedFrom(persona),
    biography: (!persona.biographyGiven && persona.biography) || undefined,
    facts: facts.slice(0, FACTS_SHOWN).map(({ text }) => clipped(text, 300)),
    style: persona.madeStyle,
    examples: persona.madeExamples,
    routine: persona.routineGiven ? [] : persona.routine,
  };
}

function examplesIn({ samples }: Profile): Example[] {
  return samples.slice(0, 5).flatMap(({ friendWrites, reply }) => {
    const [user, persona] = [trimTo(friendWrites, 500), reply.slice(0, 3).flatMap((text) => trimTo(text, 500) || [])];
    return persona.length > 0 ? { ...(user && { user }), persona } : [];
  });
}

function madeOf(profile: Profile): Made {
  const { biography, textingStyle, longMessages, replySpeed } = profile;
  return {
    biography: trimTo(biography, LIMITS.text) || null,
    madeStyle: {
      description: trimTo(textingStyle, 1000),
      bubbles: longMessages ? 'message' : 'sentence',
      speed: REPLY_SPEEDS[replySpeed],
    },
    madeExamples: examplesIn(profile),
    routine: layOutWeek(profile),
  };
}

/** The later pieces of a long seed are read first, so that the biography can draw on them. */
export async function makeProfile(preparer: Preparer): Promise<{ made: Made; facts: MadeFacts }> {
  const { persona } = preparer;
  const { displayName, locale } = persona;
  const fill = fillerFor(persona);
  const [first = '', ...rest] = inPieces(seedOf(persona), SEED_PIECE);
  const further: MadeFacts = [];
  for (const piece of rest)
    further.push(...(await ask(preparer, seedFactsTask, { displayName, locale, seed: piece })).value.facts);
  const every = Math.ceil(further.length / FACTS_SHOWN);
  const { value: profile } = await ask(preparer, prepareTask, {
    displayName,
    locale,
    seed: first,
    hints: Object.fromEntries(
      Object.entries(persona.hints).map(([name, hint]) => [
        name,
        Array.isArray(hint) ? hint.map((text) => fill(text)) : fill(hint),
      ]),
    ),
    alsoTrue: rest.length > 0 ? further.filter((_, index) => index % every === 0).map(({ text }) => text) : undefined,
    given: {
      biography: persona.biographyGiven && persona.biography ? fill(persona.biography, SEED_PIECE) : undefined,
      examples: persona.examples.length > 0 ? filledExamples(persona.examples.slice(0, 5), fill) : undefined,
    },
    earlier: wasPrepared(persona) ? await earlierProfile(preparer) : undefined,
  });
  // An operator who wrote the biography has said who the persona is, so nothing is invented beside it.
  const traits = (persona.biographyGiven ? [] : (['people', 'opinions', 'wants', 'quirks'] as const)).flatMap((topic) =>
    profile[topic].map((text) => ({ text, topics: [topic] })),
  );
  return { made: madeOf(profile), facts: [...profile.facts, ...traits, ...further] };
}
