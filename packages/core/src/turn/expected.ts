import type { Instant } from '@kith/contracts';
import type { Turn } from './types.ts';
import { dueAt } from './waiting.ts';

/** Gives the time at which the turn is next expected to move, or null if that is unknown or the turn has ended. */
export function expectedAt(turn: Turn, now: Instant): Instant | null {
  if (!turn.isOpen) return turn.state === 'waiting' ? turn.progress.readyAt : null;
  const at = turn.state === 'waiting' ? dueAt(turn.progress) : (turn.progress.sendAt ?? now);
  return at === null ? null : Math.max(at, now, turn.progress.overBudgetUntil ?? 0);
}

export const waitHasEnded = ({ progress }: Turn, now: Instant): boolean => (dueAt(progress) ?? Infinity) <= now;
