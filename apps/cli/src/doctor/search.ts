import { type Config, SECOND } from '@kith/contracts';
import { RERANKED } from '@kith/engine';
import type { FullAdapter } from '@kith/models';
import { failed, passed, type Verdict, warned } from './finding.ts';

const QUESTION = 'What is the name of the dog?';

/** The sample has as many texts as a search gives a reranker, so it takes about as long as a real call. */
const SAMPLE = Array.from({ length: RERANKED }, (_, place) =>
  place === RERANKED / 2
    ? 'The name of the dog is Biscuit.'
    : `The train from platform ${place + 1} was late again this morning, so the meeting at the office began without us.`,
);

/** Makes the call that a search would, and gives what is wrong with the answer, if anything. */
async function trySearch(adapter: FullAdapter, purpose: 'embedding' | 'rerank'): Promise<string | null> {
  if (purpose === 'embedding') {
    const { vectors } = await adapter.embed({ texts: [QUESTION] });
    return vectors[0]?.some(Boolean) ? null : 'its vector is all zeros. Check that it is an embedding model';
  }
  const { scores } = await adapter.rerank({ query: QUESTION, texts: SAMPLE });
  const isBest = scores.indexOf(Math.max(...scores)) === RERANKED / 2;
  return isBest ? null : 'it does not put the answer to a plain question first. Check that it is a reranking model';
}

export async function checkSearchModel(
  adapter: FullAdapter,
  purpose: 'embedding' | 'rerank',
  { searchTimeoutSeconds }: Config,
): Promise<Verdict> {
  try {
    // The first call may have to load the model, so the second is timed.
    const fault = await trySearch(adapter, purpose);
    if (fault) return warned(`answers, but ${fault}`);
    const started = performance.now();
    await trySearch(adapter, purpose);
    const ms = Math.round(performance.now() - started);
    const took = `${purpose === 'rerank' ? `ranks ${RERANKED} texts` : 'answers'} in ${ms} ms`;
    if (ms <= searchTimeoutSeconds * SECOND) return passed(took);
    return warned(`${took}, but a search waits only ${searchTimeoutSeconds} s. Raise KITH_SEARCH_TIMEOUT_SECONDS`);
  } catch (error) {
    return failed((error as Error).message);
  }
}
