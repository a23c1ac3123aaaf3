// Scripts for the `embedding` and `rerank` routes of the model server.
import { Raw } from './http.ts';
import type { Script } from './model-server.ts';

/** llama-server refuses a whole request like this if one input has more tokens than its physical batch. */
function refusalOf(inputs: string[], longest: number): Raw | undefined {
  const size = inputs.find(({ length }) => length > longest)?.length;
  if (size === undefined) return undefined;
  const message = `input (${size} tokens) is too large to process. increase the physical batch size (current batch size: ${longest})`;
  return new Raw(500, { error: { code: 500, message, type: 'server_error' } });
}

/** Embeds each text with `vectorOf`. A text may have `longest` tokens, at one a character. */
export function embedding(vectorOf: (text: string) => number[], longest = Infinity): Script {
  return ({ body: { input = [] } }) =>
    refusalOf(input, longest) ??
    new Raw(200, { data: input.map((text, index) => ({ index, embedding: vectorOf(text) })) });
}

/** Scores each text with `scoreOf`, and lists the best first. A query and a text together may have `longest` tokens. */
export function reranking(scoreOf: (text: string, query: string) => number, longest = Infinity): Script {
  return ({ body: { query = '', documents = [] } }) => {
    const pairs = documents.map((text) => query + text);
    const results = documents
      .map((text, index) => ({ index, relevance_score: scoreOf(text, query) }))
      .sort((a, b) => b.relevance_score - a.relevance_score);
    return refusalOf(pairs, longest) ?? new Raw(200, { results, usage: { total_tokens: pairs.join('').length } });
  };
}
