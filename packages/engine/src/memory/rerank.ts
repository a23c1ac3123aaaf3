import { trimTo } from '@kith/contracts';
import { ModelError } from '@kith/models';
import { adapterWith, metering } from '../models/adapter.ts';
import type { Asker, Attempt } from '../models/call.ts';
import { callInTime, type Skip } from '../models/deadline.ts';

// A reranker reads the query again with each text, and small ones take 512 tokens for the two together.
const QUERY_CHARACTERS = 300;
const TEXT_CHARACTERS = 1500;

/** Scores each text as an answer to the end of a query. Gives null if the `rerank` model fails or is slow. */
export function rerank(
  asker: Asker,
  query: string,
  texts: string[],
  onSkip?: (skip: Skip) => void,
): Promise<number[] | null> {
  async function score(attempt: Attempt): Promise<number[]> {
    const request = {
      query: query.trim().slice(-QUERY_CHARACTERS).toWellFormed(),
      texts: texts.map((text) => trimTo(text, TEXT_CHARACTERS)),
      signal: attempt.signal,
    };
    const { scores } = await metering(attempt, adapterWith(attempt, 'rerank', 'rerank').rerank(request));
    // An adapter of the library's user may give anything.
    if (scores?.length !== texts.length || !Array.from(scores).every(Number.isFinite))
      throw new ModelError('model_invalid_output', `${attempt.model.id} did not answer with one score for each text.`);
    return scores;
  }
  return callInTime(asker, 'rerank', score, onSkip);
}
