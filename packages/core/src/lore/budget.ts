/** The start of an entry is of no use in less room than this many tokens. */
const LEAST_CUT = 60;

export interface FittedLore<Entry> {
  /** The entries for the prompt, in the order given. */
  kept: Entry[];
  /** The one entry among `kept` that has only its start, if there is one. */
  cut: Entry | undefined;
  leftOut: Entry[];
}

function startWithin(text: string, room: number, tokensOf: (text: string) => number): string {
  let start = text;
  for (let length = text.length; length > 0 && tokensOf(start) > room; ) {
    length = Math.min(length - 1, Math.floor((length * room) / tokensOf(start)));
    start = `${text.slice(0, length).toWellFormed()}…`;
  }
  return start;
}

/**
 * Fits entries, the most needed first, into `room` tokens. Each that fits whole is kept. What room is then left goes to
 * the start of the first that did not fit.
 */
export function fitLore<Entry extends { text: string }>(
  entries: Entry[],
  room: number,
  tokensOf: (text: string) => number,
): FittedLore<Entry> {
  let left = room;
  const tooLong = entries.filter(({ text }) => {
    const tokens = tokensOf(text);
    if (tokens > left) return true;
    left -= tokens;
    return false;
  });
  const first = left >= LEAST_CUT ? tooLong.shift() : undefined;
  const cut = first && { ...first, text: startWithin(first.text, left, tokensOf) };
  const kept = entries
    .filter((entry) => !tooLong.includes(entry))
    .map((entry) => (cut && entry === first ? cut : entry));
  return { kept, cut, leftOut: tooLong };
}
