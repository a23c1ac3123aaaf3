import { randomUUID } from 'node:crypto';
import type { Instant } from '@kith/contracts';

type Prefix = 'per' | 'con' | 'msg' | 'turn' | 'evt' | 'wh';

const last = { at: -1, count: 0 };

/** Sorts by time, and within a process by order of making. Lower case only, since IdentityDB folds the case of names. */
export function newId(prefix: Prefix, now: Instant): string {
  last.count = now === last.at ? last.count + 1 : 0;
  last.at = now;
  const order = Math.floor(now).toString(36).padStart(9, '0') + last.count.toString(36).padStart(3, '0');
  return `${prefix}_${order}${randomUUID().slice(-12)}`;
}
