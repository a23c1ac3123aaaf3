import { DAY, HOUR, type Instant } from '@kith/contracts';

/** A user is told that this is an AI at the start, after a day's silence, and every three hours of continuing chat. */
export function disclosureDue(disclosedAt: Instant | null, lastMessageAt: Instant | null, now: Instant): boolean {
  if (disclosedAt === null || lastMessageAt === null) return true;
  const silence = now - lastMessageAt;
  return silence >= DAY || (silence < 3 * HOUR && now - disclosedAt >= 3 * HOUR);
}
