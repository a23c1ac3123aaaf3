import { LIMITS } from '@kith/contracts';
import { inPieces } from '../pieces.ts';
import type { Draft, Fields, LooseFact } from './loose.ts';
import { fillMacros } from './macros.ts';

/** Long lore is stored in pieces, so that recall can take just the part that matters. */
const FACT_SIZE = 1500;
const MOST_FACTS = 5000;
const TOPIC_SIZE = 100;
const MOST_TOPICS = 20;

/** A character takes at most two code units. */
const unitsFor = (characters: number): number => 2 * characters;

function cut(text: string, max: number, what: string, warnings: string[]): string {
  const characters = text.length > max ? [...text.slice(0, unitsFor(max) + 1)] : [];
  if (characters.length <= max) return text;
  warnings.push(`The ${what} was cut to ${max} characters.`);
  return characters.slice(0, max).join('');
}

function topicsOf({ topics = [] }: LooseFact, name: string): string[] {
  return topics
    .map((topic) => fillMacros(topic, name, TOPIC_SIZE).slice(0, TOPIC_SIZE).trim())
    .filter(Boolean)
    .slice(0, MOST_TOPICS);
}

/** Splits lore into facts. Lore past the limit is neither filled in nor split. */
function factsOf(lore: LooseFact[], name: string, warnings: string[]): LooseFact[] {
  const facts: LooseFact[] = [];
  for (const entry of lore) {
    const room = (MOST_FACTS - facts.length) * FACT_SIZE;
    const text = fillMacros(entry.text, name, room);
    const topics = topicsOf(entry, name);
    for (const piece of inPieces(text, FACT_SIZE)) facts.push({ ...entry, text: piece, topics });
    if (facts.length <= MOST_FACTS && text.length <= room) continue;
    warnings.push(`Only the first ${Math.min(facts.length, MOST_FACTS)} facts were kept. The rest was left out.`);
    break;
  }
  return facts.slice(0, MOST_FACTS);
}

/** Converts a draft to the fields of Kith's own file, and warns of whatever it had to cut. */
export function settle({ name, nickname, sections, style, facts }: Draft, warnings: string[]): Fields {
  if (!name) warnings.push('The character has no name, so it is called "Unnamed".');
  const displayName = cut(name || 'Unnamed', LIMITS.id, 'name', warnings);
  const calledBy = nickname?.slice(0, LIMITS.id) || displayName;
  const fill = (text: string, max: number): string => fillMacros(text, calledBy, unitsFor(max));
  const parts = sections.flatMap(([heading, text]) => {
    const filled = fill(text, LIMITS.seed);
    return filled ? `${heading && `${heading}:\n`}${filled}` : [];
  });
  if (parts.length === 0) warnings.push('The character has no description.');
  return {
    displayName,
    facts: factsOf(facts, calledBy, warnings),
    seed: cut(parts.join('\n\n') || displayName, LIMITS.seed, 'description', warnings),
    style: style ? { description: cut(fill(style, LIMITS.hint), LIMITS.hint, 'style', warnings) } : {},
  };
}
