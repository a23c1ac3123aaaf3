import { type Instant, iso, type Lane, type Occurrence, SECOND, type SkipReason } from '@kith/contracts';
import type * as store from '@kith/store';

const NOTHING = { reason: null, detail: null, turnId: null, messageId: null };

export function fired(at: Instant, made: Partial<store.StoredOccurrence> = {}): store.StoredOccurrence {
  return { ...NOTHING, at, outcome: 'fired', ...made };
}

export function skipped(at: Instant, reason: SkipReason, detail: string | null = null): store.StoredOccurrence {
  return { ...NOTHING, at, outcome: 'skipped', reason, detail };
}

export function waiting(at: Instant, reason: SkipReason): store.StoredOccurrence {
  return { ...NOTHING, at, outcome: 'waiting', reason };
}

export const isLate = ({ maxLateSeconds }: store.TriggerRow, dueAt: Instant, now: Instant): boolean =>
  now - dueAt > maxLateSeconds * SECOND;

export const laneOf = ({ conversationId }: store.TriggerRow): Lane => (conversationId === null ? 'background' : 'live');

export const toOccurrence = (stored: store.StoredOccurrence): Occurrence => ({ ...stored, at: iso(stored.at) });
