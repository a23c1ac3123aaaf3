import { LIMITS } from '@kith/contracts';
import { inPieces } from '../pieces.ts';

// Other programs' files are read loosely: a field of the wrong type is as good as missing.

export type Fields = Record<string, unknown>;

export const isFields = (value: unknown): value is Fields =>
  value !== null && typeof value === 'object' && !Array.isArray(value);
export const fieldsOf = (value: unknown): Fields => (isFields(value) ? value : {});
export const listOf = (value: unknown): unknown[] =>
  Array.isArray(value) ? value : value === undefined || value === null ? [] : [value];
export const textOf = (value: unknown): string =>
  typeof value === 'string' || typeof value === 'number' ? String(value).replace(/\r\n?/g, '\n').trim() : '';
export const textsOf = (value: unknown): string[] => listOf(value).map(textOf).filter(Boolean);

export interface LooseFact {
  text: string;
  topics?: string[];
  pinned?: boolean;
}

/** A foreign character, before its macros are filled in. */
export interface Draft {
  name: string;
  /** What its own text calls it. */
  nickname?: string;
  sections: [heading: string, text: string][];
  style?: string;
  facts: LooseFact[];
}

const USER = 'the user';

function filled(text: string, name: string): string {
  return text
    .replace(/\{\{(?:\/\/|comment:|hidden_key:|original\}\})[^{}]*(?:\}\})?/gi, (macro) =>
      /^\{\{original/i.test(macro) ? macro.slice(12) : '',
    )
    .replace(/\{\{\s*(?:char|agentName|agent)\s*\}\}|<(?:bot|char)>/gi, () => name)
    .replace(/\{\{\s*(?:user\d*|name\d+)\s*\}\}|<user>/gi, USER)
    .replace(
      /\{\{(?:random|pick)::?([^{}]*)\}\}/gi,
      (_, choices: string) => choices.split(choices.includes('::') ? '::' : ',')[0] ?? '',
    )
    .replace(/^<START>$/gim, '')
    .trim();
}

/** Long lore is stored in pieces, so that recall can take just the part that matters. */
const FACT_SIZE = 1500;

function cut(text: string, max: number, what: string, warnings: string[]): string {
  const characters = text.length > max ? [...text] : [];
  if (characters.length <= max) return text;
  warnings.push(`The ${what} was cut to ${max} characters.`);
  return characters.slice(0, max).join('');
}

/** The draft as the fields of Kith's own file. */
export function settle({ name, nickname, sections, style, facts }: Draft, warnings: string[]): Fields {
  if (!name) warnings.push('The character has no name, so it is called "Unnamed".');
  const displayName = cut(name || 'Unnamed', LIMITS.id, 'name', warnings);
  const fill = (text: string): string => filled(text, nickname?.slice(0, LIMITS.id) || displayName);
  const parts = sections.flatMap(([heading, text]) => (fill(text) ? `${heading && `${heading}:\n`}${fill(text)}` : []));
  if (parts.length === 0) warnings.push('The character has no description.');

  const pieces = facts.flatMap(({ text, topics = [], pinned }) =>
    inPieces(fill(text), FACT_SIZE).map((piece) => ({
      text: piece,
      pinned,
      topics: topics
        .map((topic) => fill(topic).slice(0, 100).trim())
        .filter(Boolean)
        .slice(0, 20),
    })),
  );
  if (pieces.length > LIMITS.fileFacts)
    warnings.push(`Only the first ${LIMITS.fileFacts} of ${pieces.length} facts were kept.`);
  return {
    displayName,
    seed: cut(parts.join('\n\n') || displayName, LIMITS.seed, 'description', warnings),
    style: style ? { description: cut(fill(style), LIMITS.hint, 'style', warnings) } : {},
    facts: pieces.slice(0, LIMITS.fileFacts),
  };
}
