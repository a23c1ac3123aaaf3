import { SILENT } from '@kith/contracts';
import { searchMemory } from '@kith/memory';
import { createDatabase, openPostgres } from '@kith/store';
import { IdentityDB } from 'identitydb';
import { type Bench, importChat, settle, textsOf, timed, topTen } from './bench.ts';
import { ofLength } from './length.ts';
import { DIMENSIONS, SYNTHETIC, vectorOf } from './vectors.ts';

const FACTS = 2000;

/** Times Kith's hybrid search of facts beside IdentityDB's own search of the same facts. */
export async function measureFacts(bench: Bench): Promise<void> {
  const { url } = bench.postgres;
  const texts = textsOf(bench);
  console.error(`Adding ${FACTS} facts`);
  const { id } = await importChat(bench, ofLength(bench, 0), { embedding: SYNTHETIC });
  for (let index = 0; index < FACTS; index++)
    await bench.kith.api.post(`/v1/conversations/${id}/memories`, {
      text: texts[index % texts.length]?.trim() || 'empty',
    });
  await topTen(bench, id, 'a first search orders the index');
  await settle(bench);

  const stock = await IdentityDB.connect({ client: 'postgres', connectionString: url });
  const provider = { model: 'vectors', dimensions: DIMENSIONS, embed: async (text: string) => vectorOf(text) };
  await stock.indexFactEmbeddings({ spaceName: id, provider });
  const db = createDatabase(openPostgres(url, { size: 2, log: SILENT }));
  const language = { locale: 'en', timezone: 'UTC' };
  const search = { now: Date.now(), language, spaces: [id], conversationId: id, names: { user: null, persona: '' } };
  const searches: Parameters<typeof timed>[1] = {
    [`Hybrid search of ${FACTS} facts, with HTTP and the embedding call`]: (query) => topTen(bench, id, query),
    'The same in process': (query) =>
      searchMemory(db.hot, { ...search, query }, 10, {
        embedding: Promise.resolve({ model: SYNTHETIC, vector: vectorOf(query) }),
      }),
    "IdentityDB's searchFacts on those, in process": (query) =>
      stock.searchFacts({ spaceName: id, query, provider, limit: 10 }),
  };
  await timed(bench, searches, 50);
  await db.close();
  await stock.close().catch(() => {});
}
