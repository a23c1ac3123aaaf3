import type { Metadata } from '@kith/contracts';
import { localTime } from '@kith/core';
import { excerptsFor, searchMemory } from '@kith/memory';
import type { Parties } from '../conversation/audience.ts';
import { passagesFor } from '../knowledge/recall.ts';
import { searchModels } from '../memory/search.ts';
import { sourcesOf, turnSearchOf } from '../memory/turn-search.ts';
import type { Asker } from '../models/call.ts';

const MOST_FOUND = 10;

/** Runs the `search_memory` action. It may call the embedding model, so it runs before the lock is taken. */
export async function searchFor(asker: Asker & Parties, given: Metadata): Promise<string> {
  const { db, clock } = asker.engine;
  const query = String(given.query);
  const writerIds = asker.conversation && asker.user.id ? [asker.user.id] : [];
  const { search, originsOf } = await turnSearchOf(db, asker, { query, writerIds, now: clock.now() });
  const models = searchModels(asker, search);
  const [{ hits }, passages] = await Promise.all([
    searchMemory(db, search, MOST_FOUND, models),
    passagesFor(asker, query, models),
  ]);
  const excerpt = excerptsFor(query, asker.persona.locale, 300);
  // A passage takes the room of two memories, since a prompt shows only the start of a long result.
  const sourceOf = sourcesOf(asker, hits, await originsOf(hits));
  const memories = hits.slice(0, MOST_FOUND - 2 * passages.length).map((hit) => ({
    on: localTime(hit.at, asker.persona.timezone).date,
    ...sourceOf(hit),
    text: excerpt(hit.text),
  }));
  return JSON.stringify([...passages, ...memories]);
}
