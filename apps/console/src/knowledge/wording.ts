import type { Collection, Passage } from '@kith/contracts';
import { labelOf } from '../persona/names.tsx';
import { counted, joined } from '../ui/wording.ts';

export const titleOf = ({ id, name }: Collection): string => labelOf({ id, displayName: name || id });

export const contentsOf = ({ documents, passages }: Collection): string =>
  joined(counted(documents, 'document'), counted(passages, 'passage'));

/** Counts the personas and rooms that draw on a collection. The API names no more than 100 of each. */
export function usersOf({ personaIds, roomIds }: Collection): string {
  const count = ({ length }: string[], one: string): string[] =>
    length === 0 ? [] : [length < 100 ? counted(length, one) : `100 ${one}s or more`];
  return `Used by ${[...count(personaIds, 'persona'), ...count(roomIds, 'room')].join(' and ') || 'no persona'}`;
}

export const sourceOf = ({ document, heading, page }: Pick<Passage, 'document' | 'heading' | 'page'>): string =>
  joined(document, heading, page && `Page ${page}`);

export function fileSize(bytes: number): string {
  const [value, unit] = bytes < 1_048_576 ? [Math.ceil(bytes / 1024), 'KB'] : [bytes / 1_048_576, 'MB'];
  return `${value.toLocaleString(undefined, { maximumFractionDigits: 1 })} ${unit}`;
}
