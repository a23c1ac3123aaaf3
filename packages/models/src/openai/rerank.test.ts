import { embedding, ModelServer, Raw, reranking } from '@kith/testkit';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { providerAdapter } from '../adapter.ts';

const server = await ModelServer.start();
beforeEach(() => server.reset());
afterAll(() => server.server.stop());

const adapter = () => providerAdapter({ model: 'small', baseUrl: server.url });
const ASKED = { query: 'dog?', texts: ['a cat', 'a dog'] };
const RESULTS = [
  { index: 1, relevance_score: 0.9 },
  { index: 0, relevance_score: -2 },
];

test.each([
  ['llama-server, vLLM, Infinity and Jina', { results: RESULTS, usage: { total_tokens: 21 } }, 21],
  ['Voyage', { object: 'list', data: RESULTS, usage: { total_tokens: 21 } }, 21],
  ['Cohere', { results: RESULTS, meta: { billed_units: { search_units: 1 } } }, 7],
])('the answer of %s gives scores in the order of the texts', async (_, answer, inputTokens) => {
  server.scripts.rerank = () => new Raw(200, answer);
  expect(await adapter().rerank(ASKED)).toEqual({ scores: [-2, 0.9], usage: { inputTokens, outputTokens: 0 } });
  expect(server.named('rerank')[0].body).toEqual({ model: 'small', query: 'dog?', documents: ASKED.texts });
});

test('TEI gets its own request from its first refusal on, in batches that it takes', async () => {
  server.scripts.rerank = ({ body: { texts } }) => {
    if (!texts) return new Raw(422, 'Failed to deserialize the JSON body into the target type: missing field `texts`');
    if (texts.length > 32) return new Raw(422, { error: 'batch size 40 > maximum allowed batch size 32' });
    return new Raw(200, texts.map((text, index) => ({ index, score: Number(text) })).reverse());
  };
  const [tei, numbers] = [adapter(), [...Array(40).keys()]];
  expect((await tei.rerank({ query: 'q', texts: numbers.map(String) })).scores).toEqual(numbers);
  await tei.rerank({ query: 'q', texts: ['1'] });
  expect(server.named('rerank').filter(({ body }) => body.documents)).toHaveLength(1);
});

test.each([
  ['a missing index', [RESULTS[0]]],
  ['a repeated index', [RESULTS[0], RESULTS[0]]],
  ['an index out of range', [RESULTS[1], { index: 2, relevance_score: 1 }]],
  ['an extra result', [...RESULTS, { index: 5, relevance_score: 1 }]],
  ['NaN, which JSON writes as null', [RESULTS[0], { index: 0, relevance_score: Number.NaN }]],
  ['no score', [RESULTS[0], { index: 0 }]],
])('an answer with %s is a failure', async (_, results) => {
  server.scripts.rerank = () => new Raw(200, { results });
  await expect(adapter().rerank(ASKED)).rejects.toMatchObject({ code: 'model_invalid_output' });
});

test('a text that is too long is cut, and the others stay whole', async () => {
  server.scripts.rerank = reranking((text) => text.length, 100);
  const texts = ['a'.repeat(90), 'b'.repeat(300), '', 'c'];
  expect((await adapter().rerank({ query: 'q', texts })).scores).toEqual([90, 75, 1, 1]);

  server.scripts.embedding = embedding((text) => [text.length, Number(text.endsWith('!'))], 100);
  const long = `${'b'.repeat(299)}!`;
  expect((await adapter().embed({ texts: [texts[0], long] })).vectors.flat()).toEqual([90, 0, 75, 0]);
  expect((await adapter().embed({ texts: [long], keep: 'end' })).vectors).toEqual([[75, 1]]);
});

test('a query that is too long keeps its end, and is the same for every text', async () => {
  server.scripts.rerank = reranking((_, query) => (query.endsWith('?') ? query.length : 0), 100);
  expect((await adapter().rerank({ ...ASKED, query: `${'q'.repeat(299)}?` })).scores).toEqual([75, 75]);
});

test('a server that finds everything too long fails the call after a few requests', async () => {
  server.scripts.embedding = embedding(() => [1], 0);
  const texts = Array(64).fill('a'.repeat(2000));
  await expect(adapter().embed({ texts })).rejects.toMatchObject({ code: 'model_context_too_long' });
  expect(server.named('embedding').length).toBeLessThan(20);
});
