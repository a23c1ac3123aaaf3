import { DAY, iso, MINUTE, SECOND } from '@kith/contracts';
import { openChat } from '@kith/fixtures/remembering';
import { START, useWorld } from '@kith/fixtures/world';
import { providerAdapter } from '@kith/models';
import { expect, onTestFinished, test } from 'vitest';
import {
  startInfinityReranker,
  startLlamaEmbedder,
  startLlamaReranker,
  startOllamaEmbedder,
} from './search-servers.ts';
import { MODEL, type RealServer } from './servers.ts';

const world = useWorld();

const ANSWER = 'I earn my living by repairing bicycles.';
const QUESTION = 'Which job do I have?';
const CHINESE = '今天天气很好我们去公园散步'.repeat(160);
const OTHERS = [
  'The soup needs more salt.',
  'It rained all weekend.',
  'My sister moved to Lisbon.',
  'That film was far too long.',
  'We planted tomatoes on the balcony.',
];

async function started(start: () => Promise<RealServer>): Promise<RealServer> {
  const server = await start();
  onTestFinished(server.stop);
  return server;
}

/** Opens a chat whose past has the answer, after texts that are too long for the models. */
async function chatOn(embedder: RealServer, reranker: RealServer) {
  await world.restart({
    providers: { vectors: { url: `${embedder.origin}/v1` }, ranker: { url: `${reranker.origin}/v1` } },
    models: { embedding: `vectors/${MODEL}`, rerank: `ranker/${MODEL}` },
  });
  const { api } = world;
  const { path, personaId } = await openChat(world);
  const texts = [CHINESE, '?!'.repeat(1000), ANSWER, ...OTHERS];
  await api.post(`${path}/history`, {
    messages: texts.map((text, index) => ({ clientId: `${index}`, author: 'user', text, at: iso(START - DAY) })),
  });
  await world.pass(2 * MINUTE);
  expect(await world.db.query('select from vectors')).toHaveLength(texts.length);
  return {
    best: async (query: string) => (await api.get(`${path}/memories?query=${encodeURIComponent(query)}`)).data[0]?.text,
    async skippedFor(text: string) {
      const { turnId } = await api.say(personaId, text);
      await world.pass(SECOND);
      const { trace, state } = await api.get(`/v1/turns/${turnId}`);
      expect(state).toBe('completed');
      return trace.filter(({ name }) => name === 'turn.search.skipped').map(({ data }) => data.purpose);
    },
  };
}

test.each([
  ['Ollama', 'Infinity', startOllamaEmbedder, startInfinityReranker],
  ['llama-server', 'llama-server', startLlamaEmbedder, startLlamaReranker],
])('%s and %s find a paraphrase, take long texts, and may die', async (_, __, startEmbedder, startReranker) => {
  const [embedder, reranker] = [await started(startEmbedder), await started(startReranker)];
  const chat = await chatOn(embedder, reranker);
  expect(await chat.best(QUESTION)).toBe(ANSWER);
  expect(await chat.best(CHINESE.slice(0, 600))).toBe(CHINESE);
  expect((await world.api.get('/v1/usage?purpose=rerank')).data).toMatchObject([{ calls: 2 }]);
  expect(await chat.skippedFor(CHINESE)).toEqual([]);

  await reranker.stop();
  expect(await chat.best('How do I make money?')).toBe(ANSWER);
  expect(world.logged).toContainEqual(expect.objectContaining({ purpose: 'rerank', code: 'model_unavailable' }));

  await embedder.stop();
  expect(await chat.best('bicycle')).toBe(ANSWER);
  expect(await chat.skippedFor('hello')).toContain('embedding');
});

test("Infinity gives the scores of the example on the model's card", async () => {
  const { origin } = await started(startInfinityReranker);
  const { scores } = await providerAdapter({ model: MODEL, baseUrl: `${origin}/v1`, timeoutSeconds: 600 }).rerank({
    query: 'How many people live in Berlin?',
    texts: [
      'Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers.',
      'Berlin is well known for its museums.',
    ],
  });
  // Infinity passes each score through a sigmoid.
  const logits = scores.map((score) => Math.log(score / (1 - score)));
  expect(logits).toEqual([expect.closeTo(8.607, 1), expect.closeTo(-4.32, 1)]);
});
