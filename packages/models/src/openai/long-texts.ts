// Models for search take as few as 256 tokens a text. Some servers cut a longer text, and others refuse the whole
// request. Kith has no tokenizer, so it finds the text at fault by halving.
import type { Usage } from '../adapters.ts';
import { ModelError } from '../errors.ts';

/** A text this short is not what a server found too long. */
const SHORTEST = 16;

export interface Answers<Value> {
  /** There is one value for each text, in the order of the texts. */
  values: Value[];
  usage: Usage;
}

export const isTooLong = (error: unknown): boolean =>
  error instanceof ModelError && error.code === 'model_context_too_long';

/** Gives one half of a text, or null if the text is too short to be at fault. */
export function halfOf(text: string, keep: 'start' | 'end'): string | null {
  if (text.length <= SHORTEST) return null;
  const middle = text.length >> 1;
  return (keep === 'start' ? text.slice(0, middle) : text.slice(middle)).toWellFormed();
}

/** Sends texts in one request. If that is too large, sends them in smaller ones, and cuts a text that is refused alone. */
export async function sendToFit<Value>(
  texts: string[],
  keep: 'start' | 'end',
  send: (texts: string[]) => Promise<Answers<Value>>,
): Promise<Answers<Value>> {
  try {
    return await send(texts);
  } catch (error) {
    if (!isTooLong(error)) throw error;
    if (texts.length <= 1) {
      const half = halfOf(texts[0] ?? '', keep);
      if (half === null) throw error;
      return sendToFit([half], keep, send);
    }
  }
  const first = await sendToFit(texts.slice(0, texts.length >> 1), keep, send);
  const second = await sendToFit(texts.slice(texts.length >> 1), keep, send);
  return {
    values: [...first.values, ...second.values],
    usage: { inputTokens: first.usage.inputTokens + second.usage.inputTokens, outputTokens: 0 },
  };
}
