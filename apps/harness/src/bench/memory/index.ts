// Measures recall and the speed of search on a real Postgres, and on real models where their quality counts.
import { parseArgs } from 'node:util';
import { Installation } from '@kith/fixtures/installation';
import { Raw, type ThrowawayPostgres } from '@kith/testkit';
import { startInfinityReranker, startLlamaEmbedder } from '../../models/search-servers.ts';
import { MODEL, type RealServer } from '../../models/servers.ts';
import { fail } from '../chats.ts';
import type { Bench } from './bench.ts';
import { measureCollection } from './collection.ts';
import { measureContext } from './context.ts';
import { measureFacts } from './identitydb.ts';
import { measureLength } from './length.ts';
import { readLocomo } from './locomo.ts';
import { recallWith } from './recall.ts';
import { vectorOf } from './vectors.ts';

const PARTS = ['words', 'context', 'length', 'collection', 'facts', 'hybrid', 'reranked'];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: 'string' }, 'recall-only': { type: 'boolean' } },
});
const parts = values.only?.split(',') ?? (values['recall-only'] ? ['words'] : PARTS);
if (parts.some((part) => !PARTS.includes(part))) fail(`--only takes some of ${PARTS.join(',')}.`);
const dialogues = readLocomo(positionals[0]);

async function measure(bench: Bench): Promise<void> {
  if (parts.includes('words')) await (await recallWith(bench, {}))('with no model');
  if (parts.includes('context')) await measureContext(bench);
  if (parts.includes('length')) await measureLength(bench);
  if (parts.includes('collection')) await measureCollection(bench);
  if (parts.includes('facts')) await measureFacts(bench);
  if (!servers.embedder) return;
  console.error('Embedding the conversations');
  const recall = await recallWith(bench, { embedding: `embedder/${MODEL}` });
  if (parts.includes('hybrid')) await recall('hybrid');
  if (servers.reranker) await recall('reranked', { rerank: `reranker/${MODEL}` });
  // A search goes on without a model that fails, and its figure would then be that of another way.
  if (/skipped/i.test(bench.kith.output))
    console.log('Some searches went without their model, so these figures are too low.');
}

const servers: Record<string, RealServer> = {};
let kith: Installation | undefined;
try {
  if (parts.includes('hybrid') || parts.includes('reranked')) servers.embedder = await startLlamaEmbedder();
  if (parts.includes('reranked')) servers.reranker = await startInfinityReranker();
  const providers = Object.entries(servers).map(([name, { origin }]) => [name, { url: `${origin}/v1` }]);
  const config = { providers: Object.fromEntries(providers), searchTimeoutSeconds: 60 };
  kith = await Installation.launch({ mode: 'fleet', config: () => config });
  kith.model.recording = false;
  kith.model.scripts.embedding = ({ body }) =>
    new Raw(200, { data: body.input?.map((text, index) => ({ index, embedding: vectorOf(text) })) });
  await measure({ kith, postgres: kith.postgres as ThrowawayPostgres, dialogues });
} finally {
  await kith?.remove();
  for (const server of Object.values(servers)) await server.stop();
}
