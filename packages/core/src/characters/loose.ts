// Other programs' files are read loosely: a field of the wrong type is as good as missing.
import { cleanText } from '@kith/contracts';

export type Fields = Record<string, unknown>;

export const isFields = (value: unknown): value is Fields =>
  value !== null && typeof value === 'object' && !Array.isArray(value);
export const fieldsOf = (value: unknown): Fields => (isFields(value) ? value : {});
export const listOf = (value: unknown): unknown[] =>
  Array.isArray(value) ? value : value === undefined || value === null ? [] : [value];
export const textOf = (value: unknown): string =>
  typeof value === 'string' || typeof value === 'number' ? cleanText(String(value)).replace(/\r\n?/g, '\n').trim() : '';
export const textsOf = (value: unknown): string[] => listOf(value).map(textOf).filter(Boolean);

/** Whether a file has none but these fields. That tells a character with few fields from another program's settings. */
export const hasOnly = (file: Fields, fields: string[]): boolean =>
  Object.keys(file).every((key) => fields.includes(key));

/** Some editors write a flag as text or as a number. */
export const says = (flag: unknown, truth: boolean): boolean =>
  flag === truth || flag === Number(truth) || textOf(flag).toLowerCase() === String(truth);
