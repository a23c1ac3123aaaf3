import type { Occurrence, ShownTrigger, SkipReason } from '@kith/contracts';
import { duration, moment, spelled } from '../ui/wording.ts';

const REASONS: Partial<Record<SkipReason, string>> = {
  late: 'it was too late',
  busy: 'the chat was busy',
  paused: 'the chat was paused',
  opted_out: 'openers are off',
  minor: 'the user is a minor',
};

const isNamed = (zone: string): boolean => zone !== 'user' && zone !== 'persona';

export function deedOf({ text, instruction, story, digest, callId }: ShownTrigger): string {
  if (callId) return `A user's reminder: ${instruction}`;
  if (digest) return digest.emails?.length ? `A digest, mailed to ${digest.emails.join(', ')}` : 'A digest';
  if (story !== null) return `Starts the story ${story}`;
  return text === null ? (instruction ?? '') : `Says “${text}”`;
}

export function scheduleOf({ cron, at, afterSilenceSeconds, timezone }: ShownTrigger): string {
  if (cron) return `${cron} in ${isNamed(timezone) ? timezone : `the ${timezone}'s zone`}`;
  return at ? `Once, at ${moment(at)} your time` : `After a silence of ${duration((afterSilenceSeconds ?? 0) * 1000)}`;
}

/** Gives the next time on the reader's clock, and on the trigger's own if it names a zone. */
export function nextOf({ nextAt, paused, cron, at, timezone }: ShownTrigger): string {
  if (paused) return 'Paused';
  if (!nextAt) return at ? 'Ended' : 'Nothing is due';
  const next = `Next at ${moment(nextAt)} your time`;
  if (!cron || !isNamed(timezone)) return next;
  const options = { weekday: 'short', hour: 'numeric', minute: '2-digit', timeZone: timezone } as const;
  return `${next} (${new Date(nextAt).toLocaleString(undefined, options)} in ${timezone})`;
}

export function outcomeOf({ at, outcome, reason, detail }: Occurrence): string {
  const why = detail ?? (reason && (REASONS[reason] ?? spelled(reason).toLowerCase()));
  return `${spelled(outcome)} at ${moment(at)}${why ? `: ${why}` : ''}`;
}
