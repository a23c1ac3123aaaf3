import { factTerms, type Language } from '@kith/memory';
import { mapInBatches } from '../bulk.ts';

/** Works out the search terms of facts. Those of a long seed take a while, so call it before a lock is taken. */
export function withTerms<Fact extends Parameters<typeof factTerms>[0]>(
  facts: Fact[],
  language: Language,
): Promise<(Fact & { terms: number[] })[]> {
  return mapInBatches(
    facts,
    ({ text }) => text.length,
    (fact) => ({ ...fact, terms: factTerms(fact, language) }),
  );
}
