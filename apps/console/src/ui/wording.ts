import type { Availability, Mode } from '@kith/contracts';

export const MODES: Record<Mode, string> = { online: 'Online', do_not_disturb: 'Busy', offline: 'Offline' };

/** Turns a name such as `job_search` into "Job search". */
export const spelled = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1).replaceAll('_', ' ');

export const figure = (value: number): string => value.toLocaleString();

export const counted = (count: number, noun: string): string => `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;

/** Formats a cost. Prices are configured without a currency, so none is shown. */
export const cost = (value: number): string =>
  value.toLocaleString(undefined, value < 1 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 2 });

/** An instant in the reader's time zone, with its date unless that is today. */
export function moment(instant: string): string {
  const [at, now] = [new Date(instant), new Date()];
  return at.toLocaleString(undefined, {
    hour: 'numeric',
    minute: '2-digit',
    ...(at.toDateString() === now.toDateString() ? {} : { month: 'short', day: 'numeric' }),
    ...(at.getFullYear() === now.getFullYear() ? {} : { year: 'numeric' }),
  });
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  const minutes = Math.round(ms / 60_000);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export const isAsleep = ({ mode, reason }: Availability): boolean =>
  mode === 'offline' && /^(a?sleep|sleeping)$/i.test(reason ?? '');

export function doing(availability: Availability): string {
  const { mode, reason, until } = availability;
  const what = isAsleep(availability) ? 'Asleep' : [MODES[mode] ?? mode, reason].filter(Boolean).join(' · ');
  return until && (reason || mode !== 'online') ? `${what} until ${moment(until)}` : what;
}
