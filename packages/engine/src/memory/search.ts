import type { Search, SearchModels, Speakers } from '@kith/memory';
import { type Parties, spacesOf, userNameOf } from '../conversation/audience.ts';
import type { Asker } from '../models/call.ts';
import { embedQuery } from './embed.ts';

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

/** Starts the query's embedding, and gives the models that help a search for it. */
export function searchModels(asker: Asker, query: string): SearchModels {
  return { embedding: embedQuery(asker, query) };
}

export const speakersOf = (parties: Parties): Speakers => ({
  user: userNameOf(parties),
  persona: parties.persona.displayName,
  locale: parties.persona.locale,
});
