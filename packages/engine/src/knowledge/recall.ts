// What a persona finds in its collections, for a turn and for the `search_memory` action.
import type { Lore } from '@kith/contracts';
import type { PassageSource, Recalled, Scan } from '@kith/core';
import {
  lorePassages,
  type PassageHit,
  type Search,
  type SearchModels,
  type StoredPassage,
  searchPassages,
  withHeading,
} from '@kith/memory';
import { estimateTokens } from '@kith/models';
import * as store from '@kith/store';
import { type Parties, spacesOf } from '../conversation/audience.ts';
import { promptBudget } from '../models/ask.ts';
import type { Asker } from '../models/call.ts';
import { withinTokens } from '../ranked.ts';
import { catchUpVectors } from './embed.ts';

/** Matching passages take up to this share of a prompt, and are at most this many. */
const PASSAGE_SHARE = 1 / 8;
const MOST_PASSAGES = 6;

/** The field names around a passage take about this many tokens. */
const SOURCE_TOKENS = 15;

/** The `search_memory` action gives this many passages. */
const MOST_FOUND = 3;

/** A keyed or constant passage, in the form in which it competes with facts for a prompt's room for lore. */
export interface LorePassage extends Omit<Recalled, 'stage'> {
  kind: 'passage';
  lore: Lore | null;
  pinned: false;
}

export interface Consulted {
  /** The passages that match, best first and within their budget. */
  passages: Recalled[];
  constant: LorePassage[];
  /** The keyed entries that may fire. They must not be shown unless they do. */
  keyed: LorePassage[];
  hasMoreLore: boolean;
}

/** Reads the collections of the parties' audience. A persona with none makes no query. */
async function collectionsOf(sql: store.Sql, parties: Parties): Promise<store.CollectionRow[]> {
  const { collections } = spacesOf(parties);
  return collections.length === 0 ? [] : store.findCollections(sql, collections);
}

function sourceOf(
  collections: store.CollectionRow[],
  { space, document, heading, page }: StoredPassage,
): PassageSource {
  return { collection: collections.find(({ key }) => key === space)?.id ?? '', document, heading, page };
}

const tokensOf = (hit: PassageHit): number => estimateTokens(hit.document + withHeading(hit)) + SOURCE_TOKENS;

/** Finds what a turn's messages call up in the persona's collections. It must not run under a conversation's lock. */
export async function consultCollections(
  sql: store.Sql,
  asker: Asker & Parties,
  { query, context, names, now }: Search,
  scan: Scan,
  models: SearchModels,
): Promise<Consulted> {
  const collections = await collectionsOf(sql, asker);
  if (collections.length === 0) return { passages: [], constant: [], keyed: [], hasMoreLore: false };
  const [hits, { entries, isCut }] = await Promise.all([
    searchPassages(sql, { collections, query, context, names, finds: 'matches' }, MOST_PASSAGES, models),
    lorePassages(
      sql,
      collections.map(({ key }) => key),
      scan,
    ),
    // The sweep finds the steps that this orders.
    catchUpVectors(asker.engine, collections),
  ]);

  function recalled(passage: StoredPassage, score: number): Omit<LorePassage, 'lore' | 'pinned'> {
    const source = sourceOf(collections, passage);
    const id = `${source.collection}#${passage.place}`;
    return { id, kind: 'passage', about: 'persona', text: passage.text, at: now, score, source };
  }
  // An entry of lore is the operator's own text, so its macros are filled in.
  const asLore = (entry: StoredPassage): LorePassage => ({
    ...recalled(entry, 0),
    own: true,
    lore: entry.lore,
    pinned: false,
  });
  return {
    passages: withinTokens(hits, PASSAGE_SHARE * promptBudget(asker), tokensOf).map((hit) => ({
      ...recalled(hit, hit.score),
      stage: 'contextual',
    })),
    constant: entries.filter(({ constant }) => constant).map(asLore),
    keyed: entries.filter(({ constant }) => !constant).map(asLore),
    hasMoreLore: isCut,
  };
}

export function toRecalledLore({ lore: _lore, pinned: _pinned, ...entry }: LorePassage): Recalled {
  return { ...entry, stage: 'lore' };
}

/** Finds the passages for a search that the persona asked for, as its model reads them. */
export async function passagesFor(asker: Asker & Parties, query: string, models: SearchModels): Promise<object[]> {
  const { db } = asker.engine;
  const collections = await collectionsOf(db, asker);
  if (collections.length === 0) return [];
  const hits = await searchPassages(db, { collections, query, finds: 'related' }, MOST_FOUND, models);
  return hits.map(({ document, heading, page, text }) => ({
    document,
    heading: heading ?? undefined,
    page: page ?? undefined,
    text,
  }));
}
