// Only a pinned fact, or lore that has fired, is sure to enter a prompt whole.
import { excerptsFor, type Hit } from '@kith/memory';
import { estimateTokens } from '@kith/models';
import type { Note } from '../conversation/trace.ts';

/** A prompt has this many characters of a fact: around the match if the search found it, and else from its start. */
const AROUND_MATCH = 1000;
const START = 400;

/** These facts take up to this share of a prompt, and those that the search did not find at most half of that. */
const FACT_SHARE = 1 / 4;

interface Chosen {
  mandatory: Hit[];
  contextual: Hit[];
}

interface Context {
  said: string;
  locale: string;
  /** What the search found. */
  found: Hit[];
  /** The tokens of the whole prompt. */
  budget: number;
}

/** Shortens long facts, and leaves out those for which there is no room, with a note. Messages pass as they are. */
export function withShortFacts(chosen: Chosen, { said, locale, found, budget }: Context, notes: Note[]): Chosen {
  const matching = new Set(found.map(({ id }) => id));
  const [aroundMatch, start] = [excerptsFor(said, locale, AROUND_MATCH), excerptsFor('', locale, START)];
  let [used, leftOut] = [0, 0];
  const within = (hits: Hit[]): Hit[] =>
    hits.flatMap((hit) => {
      if (hit.kind !== 'fact') return hit;
      const text = (matching.has(hit.id) ? aroundMatch : start)(hit.text);
      const tokens = estimateTokens(text);
      const room = (FACT_SHARE * budget) / (matching.has(hit.id) ? 1 : 2);
      if (used > 0 && used + tokens > room) {
        leftOut++;
        return [];
      }
      used += tokens;
      return { ...hit, text };
    });
  const mandatory = within(chosen.mandatory);
  const contextual = within(chosen.contextual);
  if (leftOut > 0)
    notes.push({ name: 'turn.facts.trimmed', data: { tokens: Math.floor(FACT_SHARE * budget), leftOut } });
  return { mandatory, contextual };
}
