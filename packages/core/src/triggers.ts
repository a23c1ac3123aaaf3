// When a trigger is due.
import { type Instant, SECOND } from '@kith/contracts';
import { latestCron, nextCron } from './cron.ts';

/** A trigger's time. Exactly one of the first three is set. */
export interface TriggerTime {
  cron: string | null;
  at: Instant | null;
  afterSilenceSeconds: number | null;
  /** When it was made, resumed or given a new time. */
  timedAt: Instant;
  /** The occurrences before this are over. Null if there are no more, or none while it is paused. */
  dueFrom: Instant | null;
}

export interface Due {
  /** The latest occurrence that has come. Earlier ones never fire. */
  latest: Instant | null;
  next: Instant | null;
}

/** Gives the zone of a trigger's cron. A user whose zone is not known is taken to be in the persona's. */
export function triggerZone(timezone: string, userZone: string | null, personaZone: string): string {
  if (timezone === 'user') return userZone ?? personaZone;
  return timezone === 'persona' ? personaZone : timezone;
}

/** Tells what is due by the clock. A silence counts here once, as if nobody had written since the trigger was timed. */
export function dueByClock({ cron, dueFrom }: TriggerTime, zone: string, firedWall: number | null, now: Instant): Due {
  if (dueFrom === null) return { latest: null, next: null };
  if (cron === null) return dueFrom <= now ? { latest: dueFrom, next: null } : { latest: null, next: dueFrom };
  const time = { cron, zone, firedWall };
  return { latest: latestCron(time, dueFrom, now), next: nextCron(time, Math.max(dueFrom, now + 1)) };
}

/** Gives the `dueFrom` of a trigger that is timed now. */
export function firstDueFrom({ at, afterSilenceSeconds }: TriggerTime, now: Instant): Instant {
  return at ?? now + (afterSilenceSeconds === null ? 1 : afterSilenceSeconds * SECOND);
}

interface Silence {
  /** When a user last wrote. */
  lastInboundAt: Instant | null;
  last: { at: Instant; outcome: string } | null;
}

/** Gives the one occurrence of the present silence, or null if that is over. Silence from before `timedAt` does not count. */
export function silenceDueAt(
  { afterSilenceSeconds, timedAt }: TriggerTime,
  { lastInboundAt, last }: Silence,
): Instant | null {
  const wroteAt = lastInboundAt ?? 0;
  const since = Math.max(wroteAt, timedAt);
  if (last?.outcome === 'fired' && last.at > wroteAt) return null;
  if (last?.outcome === 'skipped' && last.at > since) return null;
  return since + (afterSilenceSeconds ?? 0) * SECOND;
}
