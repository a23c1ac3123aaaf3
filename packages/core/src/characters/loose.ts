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

/** A draft is another program's character, before its macros are filled in. */
export interface Draft {
  name: string;
  /** The character's own text calls it by this name. */
  nickname?: string;
  sections: [heading: string, text: string][];
  style?: string;
  facts: LooseFact[];
}
