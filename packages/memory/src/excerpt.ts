import { wordsOf } from './terms.ts';

/** An excerpt looks for at most this many of a query's last words. */
const MOST_WORDS = 16;

/** Gives a function that cuts a text to `max` characters, around the longest of the query's words that it has. */
export function excerptsFor(query: string, locale: string, max: number): (text: string) => string {
  let longestFirst: string[] | undefined;
  return (text) => {
    if (text.length <= max) return text;
    longestFirst ??= [...new Set(wordsOf(query.slice(-1000), locale))]
      .slice(-MOST_WORDS)
      .sort((a, b) => b.length - a.length)
      // A stem may end in a letter that its word lacks, as "parti" of "party".
      .map((stem) => (stem.length > 4 ? stem.slice(0, -1) : stem));
    const lower = text.toLowerCase();
    const found = longestFirst.map((stem) => lower.indexOf(stem)).find((at) => at >= 0) ?? 0;
    const start = found < max * 0.75 ? 0 : Math.min(found - (max >> 1), text.length - max);
    const [lead, tail] = [start > 0 ? '…' : '', start + max < text.length ? '…' : ''];
    return `${lead}${text.slice(start, start + max).toWellFormed()}${tail}`;
  };
}
