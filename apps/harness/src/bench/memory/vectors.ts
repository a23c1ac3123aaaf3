import { seededRandom } from '@kith/testkit';

export const DIMENSIONS = 384;

/** The model that answers with `vectorOf`. */
export const SYNTHETIC = 'custom/vectors';

const wordVectors = new Map<string, number[]>();

function vectorOfWord(word: string): number[] {
  const random = seededRandom(wordVectors.size);
  const vector = wordVectors.get(word) ?? Array.from({ length: DIMENSIONS }, () => random() - 0.5);
  wordVectors.set(word, vector);
  return vector;
}

/** Stands in for an embedding model where only speed is measured: the sum of a random vector for each word. */
export function vectorOf(text: string): number[] {
  const sum: number[] = Array(DIMENSIONS).fill(0);
  for (const vector of text.toLowerCase().split(/\W+/).map(vectorOfWord))
    for (let at = 0; at < DIMENSIONS; at++) sum[at] = (sum[at] as number) + (vector[at] as number);
  const length = Math.hypot(...sum);
  return sum.map((value) => Math.round((1e8 * value) / length) / 1e8);
}
