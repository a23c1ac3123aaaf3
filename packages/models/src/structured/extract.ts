import { jsonrepair } from 'jsonrepair';

function attempt(parse: () => unknown): unknown[] {
  try {
    return [parse()];
  } catch {
    return [];
  }
}

/** The text's value in a list, or an empty list if it is not JSON. */
export const parseExact = (text: string): unknown[] => attempt(() => JSON.parse(text));

/** Where the object that opens at `start` closes, or -1 if it never does. */
function endOfObject(text: string, start: number): number {
  let depth = 0;
  let quoted = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (quoted && character === '\\') at++;
    else if (character === '"') quoted = !quoted;
    else if (!quoted && character === '{') depth++;
    else if (!quoted && character === '}' && --depth === 0) return at + 1;
  }
  return -1;
}

/**
 * The JSON values in a model's text, last first, since an answer follows its examples. Only objects that close are
 * repaired: repair would also close one that was cut off, and half a sentence would go out.
 */
export function valuesIn(text: string): unknown[] {
  const values = parseExact(text.replace(/^```(?:json)?\s*|\s*```$/gi, ''));
  if (values.length > 0) return values;
  for (let start = text.indexOf('{'), tries = 0; start >= 0 && tries < 200; tries++) {
    const end = endOfObject(text, start);
    const found = end < 0 ? [] : attempt(() => JSON.parse(jsonrepair(text.slice(start, end))));
    values.unshift(...found);
    start = text.indexOf('{', start + 1);
  }
  return values;
}

/** Whether the model tried to write JSON, so that the text must not pass as prose. */
export function looksLikeJson(text: string): boolean {
  return /^(?:```\s*)?(?:\{\s*(?:["'“}]|\w+\s*:|$)|\[\s*(?:["{]|$)|null$)|```json|\{\s*["']\w+["']\s*:|["']messages["']\s*:/i.test(
    text,
  );
}
