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

/** Each try may read to the text's end, so their number is fixed. */
const MOST_TRIES = 24;

interface Found {
  value: unknown;
  start: number;
}

/** Only objects that close are repaired: repair would also close one that was cut off, and half a sentence would go out. */
function objectsIn(text: string): Found[] {
  const found: Found[] = [];
  const opening = /\{\s*["'“]?\w{1,40}["'”]?\s*:/g;
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const start = opening.exec(text)?.index;
    if (start === undefined) break;
    const end = endOfObject(text, start);
    const values = end < 0 ? [] : attempt(() => JSON.parse(jsonrepair(text.slice(start, end))));
    found.push(...values.map((value) => ({ value, start })));
  }
  return found;
}

function unfenced(text: string): string {
  const opened = text.replace(/^```(?:json)?/i, '');
  return (opened.endsWith('```') ? opened.slice(0, -3) : opened).trim();
}

/** Prompts show incoming lines as objects with a `from`. Before its answer a model is echoing one, and after it making one up. */
const isIncoming = ({ value }: Found): boolean => /^(user|kith|operator)$/i.test(String(Object(value).from));

/**
 * The JSON values in a model's text, the likeliest answer first. A text that opens with an object has given its answer,
 * and the rest is run-on. In one that opens with prose, the answer follows its examples.
 */
export function valuesIn(answer: string): unknown[] {
  const text = unfenced(answer);
  const whole = parseExact(text);
  if (whole.length > 0) return whole;
  const found = objectsIn(text);
  const start = found[0]?.start === 0 ? found.findIndex((each) => !isIncoming(each)) : 0;
  const end = found.findIndex((each, index) => index > start && isIncoming(each));
  const own = found.slice(Math.max(0, start), end < 0 ? undefined : end).map(({ value }) => value);
  return found[0]?.start === 0 ? own : own.reverse();
}

/** Whether the model tried to write JSON, so that the text must not pass as prose. */
export function looksLikeJson(text: string): boolean {
  return /^(?:```\s*)?(?:\{\s*(?:["'“}]|\w+\s*:|$)|\[\s*(?:["{]|$)|null$)|```json|\{\s*["']\w+["']\s*:|["'](?:reply|messages)["']\s*:/i.test(
    text,
  );
}
