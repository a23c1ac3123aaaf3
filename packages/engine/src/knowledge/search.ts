import type { Page, Passage, PassageQuery, Result } from '@kith/contracts';
import { searchPassages } from '@kith/memory';
import type { Engine } from '../engine.ts';
import { searchModels } from '../memory/search.ts';
import { requireCollection } from './collections.ts';
import { askerFor, catchUpVectors } from './embed.ts';

/** Runs an operator's search, which ranks every passage in use, lore too. */
export async function searchCollection(
  engine: Engine,
  id: string,
  { query, limit }: PassageQuery,
): Promise<Result<Page<Passage>>> {
  const collection = await requireCollection(engine, id);
  const collections = [collection];
  const models = searchModels({ ...askerFor(engine, collection.key), live: true }, query);
  const hits = await searchPassages(engine.db, { collections, query, finds: 'everything' }, limit, models);
  const data = hits.map(({ document, text, score, heading, page }) => ({ document, text, score, heading, page }));
  return { value: { data, nextCursor: null }, due: await catchUpVectors(engine, collections) };
}
