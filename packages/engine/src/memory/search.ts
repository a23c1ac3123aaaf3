import { type People, type Search, type SearchModels, type Speakers, withoutNames } from '@kith/memory';
import { type Parties, spacesOf, userNameOf } from '../conversation/audience.ts';
import type { Note } from '../conversation/trace.ts';
import { type Asker, isOn } from '../models/call.ts';
import { type Skip, skipIfPaused } from '../models/deadline.ts';
import { embedQuery } from './embed.ts';
import { rerank } from './rerank.ts';

/** Builds a search of the memory that these parties may read. */
export function searchOf(parties: Parties, query: string, now: number): Search {
  const { persona } = parties;
  const spaces = spacesOf(parties);
  return {
    query,
    now,
    language: persona,
    spaces: spaces.conversation ? [spaces.persona, spaces.conversation] : [spaces.persona],
    conversationId: spaces.messages,
    withoutSlept: spaces.withoutSlept,
    // A room has many users, so their names tell its facts apart, and are searched for.
    names: { user: parties.conversation && parties.room ? null : userNameOf(parties), persona: persona.displayName },
  };
}

/** Builds a search of what a room itself keeps, with no persona's own facts. With `only`, it reads only those users' texts. */
export function searchOfRoom(
  parties: Parties,
  query: string,
  now: number,
  only?: Pick<People, 'userIds' | 'withLines'>,
): Search {
  const { written, messages } = spacesOf(parties);
  const search = { query, now, language: parties.persona, names: { user: null, persona: '' } };
  if (!only) return { ...search, spaces: [written], conversationId: messages };
  const people = {
    userIds: only.userIds,
    roomKeys: [written],
    withLines: only.withLines && messages !== null,
    withFacts: true,
  };
  return { ...search, spaces: [], conversationId: null, people };
}

/** Starts the query's embedding, and gives the models that help a search for it. A skipped model is told in `notes`. */
export function searchModels(
  asker: Asker,
  { query, names, spaces }: Pick<Search, 'query'> & Partial<Search>,
  notes: Note[] = [],
): SearchModels {
  const onSkip = (skip: Skip): void => void notes.push({ name: 'turn.search.skipped', data: { ...skip } });
  const reranks = isOn(asker, 'rerank') && query.trim() !== '' && !skipIfPaused(asker, 'rerank', onSkip);
  return {
    embedding: spaces?.length === 0 ? undefined : embedQuery(asker, names ? withoutNames(query, names) : query, onSkip),
    rerank: reranks ? (texts) => rerank(asker, query, texts, onSkip) : undefined,
  };
}

export const speakersOf = (parties: Parties): Speakers => ({
  user: userNameOf(parties),
  persona: parties.persona.displayName,
  locale: parties.persona.locale,
});
