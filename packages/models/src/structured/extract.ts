import { jsonrepair } from 'jsonrepair';

function attempt(parse: () => unknown): unknown[] {
  try {
    return [parse()];
  } catch {
    return [];
  }
}

/** Returns the text's JSON value in a list, or an empty list if the text is not JSON. */
export const parseExact = (text: string): unknown[] => attempt(() => JSON.parse(text));

/** Returns where the object that opens at `start` closes, or -1 if it never does. */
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

/** Repair takes more than linear time, so it gets only this many characters of one text in all. */
const MOST_REPAIRED = 3000;

interface Found {
  value: unknown;
  start: number;
}

/**
 * Finds the objects in a text. Only objects that close are repaired: repair would also close one that was cut off, and
 * half a sentence would go out.
 */
function objectsIn(text: string): Found[] {
  const found: Found[] = [];
  const opening = /\{\s*["'“]?\w{1,40}["'”]?\s*:/g;
  let repaired = 0;
  function parse(object: string): unknown[] {
    const exact = parseExact(object);
    if (exact.length > 0 || repaired + object.length > MOST_REPAIRED) return exact;
    repaired += object.length;
    return attempt(() => JSON.parse(jsonrepair(object)));
  }
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const start = opening.exec(text)?.index;
    if (start === undefined) break;
    const end = endOfObject(text, start);
    const [value] = end < 0 ? [] : parse(text.slice(start, end));
    if (value === undefined) continue;
    found.push({ value, start });
    // An object that wraps the answer, such as {"response": {...}}, is searched too. A list's items are not.
    if (Object.values(Object(value)).some(Array.isArray)) opening.lastIndex = end;
  }
  return found;
}

function unfenced(text: string): string {
  const opened = text.replace(/^```(?:json)?/i, '');
  return (opened.endsWith('```') ? opened.slice(0, -3) : opened).trim();
}

/**
 * Says whether a value is shaped like an incoming line of a prompt. Before its answer a model is echoing such a line,
 * and after it making one up.
 */
export function isIncoming(value: unknown): boolean {
  const { from, role } = Object(value);
  return /^"(user|kith|operator|system)"$/i.test(JSON.stringify(from ?? role) ?? '');
}

/**
 * Returns the JSON values in a model's text, the likeliest answer first. A text that opens with an object has given its
 * answer, and the rest is run-on. In one that opens with prose, the answer follows its examples.
 */
export function valuesIn(answer: string): unknown[] {
  const text = unfenced(answer);
  const whole = parseExact(text);
  if (whole.length > 0) return whole;
  const found = objectsIn(text);
  const start = found[0]?.start === 0 ? found.findIndex((each) => !isIncoming(each.value)) : 0;
  const end = found.findIndex((each, index) => index >= start && isIncoming(each.value));
  const own = found.slice(Math.max(0, start), end < 0 ? undefined : end).map(({ value }) => value);
  return found[0]?.start === 0 ? own : own.reverse();
}

/** Says whether the model tried to write JSON, so that the text must not pass as prose. */
export function looksLikeJson(text: string): boolean {
  return /^(?:```\s*)?(?:\{\s*(?:["'“}]|\w+\s*:|$)|\[\s*(?:["{]|$)|null$)|```json|\{\s*["']\w+["']\s*:|["'](?:reply|messages)["']\s*:/i.test(
    text,
  );
}
