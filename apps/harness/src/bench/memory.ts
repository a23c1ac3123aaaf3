// Measures recall and the speed of search through the public API, on a real Postgres.
import { type Memory, type Page, SILENT } from '@kith/contracts';
import { Installation } from '@kith/fixtures/installation';
import { searchMemory } from '@kith/memory';
import { createDatabase, openPostgres } from '@kith/store';
import { Raw, seededRandom, type ThrowawayPostgres } from '@kith/testkit';
import { IdentityDB } from 'identitydb';
import { type Dialogue, readLocomo } from './locomo.ts';
import { quantile } from './quantile.ts';

const DIMENSIONS = 384;
const FACTS = 2000;
const QUERIES = 200;

const dialogues = readLocomo(process.argv[2]);
const texts = dialogues.flatMap(({ messages }) => messages.map(({ text }) => text));
const questions = dialogues.flatMap((dialogue) => dialogue.questions.map(({ question }) => question));

const wordVectors = new Map<string, number[]>();

/** A stand-in for an embedding model, with the same size and density: the sum of a random vector for each word. */
function vectorOf(text: string): number[] {
  const sum: number[] = Array(DIMENSIONS).fill(0);
  for (const word of text.toLowerCase().split(/\W+/)) {
    const random = seededRandom(wordVectors.size);
    if (!wordVectors.has(word))
      wordVectors.set(
        word,
        sum.map(() => random() - 0.5),
      );
    for (const [at, value] of (wordVectors.get(word) as number[]).entries()) sum[at] = (sum[at] as number) + value;
  }
  const length = Math.hypot(...sum);
  return sum.map((value) => Number((value / length).toFixed(8)));
}

const kith = await Installation.launch({ mode: 'postgres', roles: ['gateway'] });
const { api, model } = kith;
const postgres = kith.postgres as ThrowawayPostgres;
model.recording = false;
model.scripts.embedding = ({ body }) =>
  new Raw(200, { data: body.input?.map((text, index) => ({ index, embedding: vectorOf(text) })) });

async function open(
  { userName, personaName, messages }: Omit<Dialogue, 'questions'>,
  settings: object = {},
): Promise<string> {
  const personaId = await api.persona({ displayName: personaName, ...settings });
  const { id } = await api.post<{ id: string }>('/v1/conversations', { personaId, userId: 'reader', userName });
  for (let at = 0; at < messages.length; at += 1000)
    await api.post(`/v1/conversations/${id}/history`, { messages: messages.slice(at, at + 1000) });
  return id;
}

async function topTen(id: string, query: string): Promise<Memory[]> {
  return (await api.get<Page<Memory>>(`/v1/conversations/${id}/memories?limit=10&query=${encodeURIComponent(query)}`))
    .data;
}

async function timed(name: string, count: number, search: (query: string) => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  for (let index = -10; index < count; index++) {
    const started = performance.now();
    await search(questions[((index + 10) * 7) % questions.length] as string);
    if (index >= 0) times.push(performance.now() - started);
  }
  console.log(`${name}: p50 ${quantile(times, 0.5).toFixed(1)} ms, p95 ${quantile(times, 0.95).toFixed(1)} ms`);
  return quantile(times, 0.5);
}

async function measureRecall(): Promise<void> {
  const shares: { category: number; share: number }[] = [];
  for (const [index, dialogue] of dialogues.entries()) {
    console.error(
      `Conversation ${index + 1} of ${dialogues.length}: ${dialogue.messages.length} messages, ${dialogue.questions.length} questions`,
    );
    const id = await open(dialogue);
    for (const { question, category, evidence } of dialogue.questions) {
      const found = (await topTen(id, question)).map(({ clientId }) => clientId);
      shares.push({
        category,
        share: evidence.filter((clientId) => found.includes(clientId)).length / evidence.length,
      });
    }
  }
  const percent = (own: typeof shares): string =>
    `${((100 * own.reduce((sum, { share }) => sum + share, 0)) / own.length).toFixed(1)}%`;
  const categories = [...new Set(shares.map(({ category }) => category))]
    .sort()
    .map((category) => `${category}: ${percent(shares.filter((each) => each.category === category))}`);
  console.log(
    `Evidence recall@10 with no model: ${percent(shares)} over ${shares.length} questions (by category ${categories.join(', ')})`,
  );
}

/** The file's texts over and over, in sittings of 30 a day. */
function ofLength(count: number): Omit<Dialogue, 'questions'> {
  const at = (index: number): string =>
    new Date(Date.UTC(2020, 0, 1 + Math.floor(index / 30), 12, index % 30)).toISOString();
  const messages = Array.from({ length: count }, (_, index) => ({
    clientId: `m${index}`,
    author: index % 2 ? ('persona' as const) : ('user' as const),
    text: texts[index % texts.length] as string,
    at: at(index),
  }));
  return { ...(dialogues[0] as Dialogue), messages };
}

async function measureLength(): Promise<void> {
  const short = await open(ofLength(2000));
  await timed('2,000 messages', QUERIES, (query) => topTen(short, query));
  const long = await open(ofLength(20_000));
  await timed('20,000 messages', QUERIES, (query) => topTen(long, query));
  console.error('Adding 100,000 messages in other conversations');
  for (let others = 0; others < 10; others++) await open(ofLength(10_000));
  await postgres.query('analyze');
  await timed('2,000 messages, beside 120,000 more', QUERIES, (query) => topTen(short, query));
}

async function measureHybrid(): Promise<void> {
  console.error(`Adding ${FACTS} facts`);
  const id = await open(ofLength(0), { models: { embedding: 'custom/vectors' } });
  for (let index = 0; index < FACTS; index++)
    await api.post(`/v1/conversations/${id}/memories`, { text: texts[index % texts.length]?.trim() || 'empty' });
  const stock = await IdentityDB.connect({ client: 'postgres', connectionString: postgres.url });
  const provider = { model: 'vectors', dimensions: DIMENSIONS, embed: async (text: string) => vectorOf(text) };
  await stock.indexFactEmbeddings({ spaceName: id, provider });
  const ours = await timed(`Hybrid search over ${FACTS} facts, with HTTP and the embedding call`, QUERIES, (query) =>
    topTen(id, query),
  );
  const theirs = await timed("IdentityDB's searchFacts on the same facts, in process", 30, (query) =>
    stock.searchFacts({ spaceName: id, query, provider, limit: 10 }),
  );
  // As IdentityDB is called: in this process, with the query's vector from a function.
  const db = createDatabase(openPostgres(postgres.url, { size: 2, log: SILENT }));
  const search = {
    now: Date.now(),
    language: { locale: 'en', timezone: 'UTC' },
    spaces: [id],
    conversationId: id,
    names: { user: null, persona: '' },
  };
  const alike = await timed('Hybrid search on the same facts, in process', QUERIES, (query) =>
    searchMemory(db, { ...search, query }, 10, Promise.resolve({ model: 'custom/vectors', vector: vectorOf(query) })),
  );
  console.log(
    `Kith is ${(theirs / alike).toFixed(1)} times as fast in process, and ${(theirs / ours).toFixed(1)} times over HTTP`,
  );
  await db.close();
  await stock.close().catch(() => {});
}

try {
  await measureRecall();
  if (!process.argv.includes('--recall-only')) await measureHybrid().then(measureLength);
} finally {
  await kith.remove();
}
