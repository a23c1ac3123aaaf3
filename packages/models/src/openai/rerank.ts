// OpenAI has no `/rerank` route. llama-server, vLLM, Infinity, Jina, Cohere and Voyage share one request for it, and
// Text Embeddings Inference (TEI) has its own.
import type { OpenAI } from 'openai';
import { z } from 'zod';
import type { RerankAdapter } from '../adapters.ts';
import { ModelError } from '../errors.ts';
import type { Connection } from '../http/connection.ts';
import { Rejection } from '../http/failures.ts';
import { estimateTokens } from '../text.ts';
import { type Answers, halfOf, isTooLong, sendToFit } from './long-texts.ts';

const Results = z.array(
  z.object({ index: z.number(), relevance_score: z.number().optional(), score: z.number().optional() }),
);

/** Voyage calls the results `data`, and TEI answers with the bare list. */
const Ranking = z.union([
  z.object({ results: Results }).transform(({ results }) => results),
  z.object({ data: Results }).transform(({ data }) => data),
  Results,
]);

const Counted = z.object({ usage: z.object({ total_tokens: z.number().int().min(0) }) });

/** Gives the scores in the order of the texts, or null unless each of the `count` texts has exactly one. */
function scoresIn(answer: object, count: number): number[] | null {
  const results = Ranking.safeParse(answer).data?.toSorted((a, b) => a.index - b.index) ?? [];
  const scores = results.flatMap(({ index, score, relevance_score = score }, place) =>
    index === place ? (relevance_score ?? []) : [],
  );
  return results.length === count && scores.length === count ? scores : null;
}

export function rerankAdapter({ server, call }: Connection<OpenAI>): RerankAdapter {
  const { model } = server;
  let isTei = false;

  async function post(query: string, texts: string[], signal: AbortSignal | undefined): Promise<object> {
    const body = isTei ? { query, texts, truncate: true } : { model, query, documents: texts };
    try {
      return await call((client, options) => client.post('/rerank', { body, ...options }), signal);
    } catch (error) {
      if ('texts' in body || !(error instanceof Rejection && error.says(/missing field `texts`/))) throw error;
      isTei = true;
      return post(query, texts, signal);
    }
  }

  async function score(query: string, texts: string[], signal: AbortSignal | undefined): Promise<Answers<number>> {
    // Some servers refuse an empty text.
    const filled = texts.map((text) => text.trim() || '.');
    const answer = await post(query, filled, signal);
    const values = scoresIn(answer, texts.length);
    if (!values) throw new ModelError('model_invalid_output', `${model} did not answer with one score for each text.`);
    const counted = Counted.safeParse(answer).data?.usage.total_tokens;
    const inputTokens = counted ?? texts.length * estimateTokens(query) + estimateTokens(texts.join(''));
    return { values, usage: { inputTokens, outputTokens: 0 } };
  }

  const rerank: RerankAdapter['rerank'] = async ({ query, texts, signal }) => {
    try {
      const { values, usage } = await sendToFit(texts, 'start', (part) => score(query, part, signal));
      return { scores: values, usage };
    } catch (error) {
      // The query left no room for a text. Scores compare only under one query, so all the texts are sent again.
      const half = isTooLong(error) ? halfOf(query, 'end') : null;
      if (half === null) throw error;
      return rerank({ query: half, texts, signal });
    }
  };
  return { model, rerank };
}
