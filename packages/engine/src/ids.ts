import { randomUUID } from 'node:crypto';
import type { Instant } from '@kith/contracts';

type Prefix =
  | 'per'
  | 'con'
  | 'room'
  | 'msg'
  | 'turn'
  | 'run'
  | 'trg'
  | 'evt'
  | 'wh'
  | 'key'
  | 'cal'
  | 'call'
  | 'fb'
  | 'prop'
  | 'col'
  | 'dig'
  | 'doc'
  | 'file';

/** Gives a string that sorts before every id made at or after `at`. */
export const idFloor = (prefix: Prefix, at: Instant): string =>
  `${prefix}_${Math.floor(at).toString(36).padStart(9, '0')}`;

const last = { at: -1, count: 0 };

/**
 * Makes an id that sorts by time, and within a process by order of making. It is lower case, since IdentityDB folds the
 * case of names.
 */
export function newId(prefix: Prefix, now: Instant): string {
  last.count = now === last.at ? last.count + 1 : 0;
  last.at = now;
  return idFloor(prefix, now) + last.count.toString(36).padStart(3, '0') + randomUUID().slice(-12);
}

/** Gives the time at which an id was made. */
export const timeOfId = (id: string): Instant => Number.parseInt(id.slice(id.indexOf('_') + 1).slice(0, 9), 36);
