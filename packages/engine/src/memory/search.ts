import type { Search, SearchModels, Speakers } from '@kith/memory';
import { type Parties, spacesOf, userNameOf } from '../conversation/audience.ts';
import type { Note } from '../conversation/trace.ts';
import { type Asker, isOn } from '../models/call.ts';
import type { Skip } from '../models/deadline.ts';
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
    names: { user: userNameOf(parties), persona: persona.displayName },
  };
}

/** Starts the query's embedding, and gives the models that help a search for it. A skipped model is told in `notes`. */
export function searchModels(asker: Asker, query: string, notes: Note[] = []): SearchModels {
  const onSkip = (skip: Skip): void => void notes.push({ name: 'turn.search.skipped', data: { ...skip } });
  const reranks = isOn(asker, 'rerank') && query.trim() !== '';
  return {
    embedding: embedQuery(asker, query, onSkip),
    rerank: reranks ? (texts) => rerank(asker, query, texts, onSkip) : undefined,
  };
}

export const speakersOf = (parties: Parties): Speakers => ({
  user: userNameOf(parties),
  persona: parties.persona.displayName,
  locale: parties.persona.locale,
});
