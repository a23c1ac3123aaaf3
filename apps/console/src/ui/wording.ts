import type { Availability, Mode, Purpose } from '@kith/contracts';

export const MODES: Record<Mode, string> = { online: 'Online', do_not_disturb: 'Busy', offline: 'Offline' };

export const PURPOSES: Record<Purpose, string> = {
  conversation: 'Replies',
  initialization: 'Biography',
  schedule: 'Day plans',
  rewrite: 'Reviewing drafts',
  mandatoryMemory: 'Choosing key facts',
  contextualMemory: 'Choosing related memories',
  memoryExtraction: 'Learning from chats',
  embedding: 'Search by meaning',
  rerank: 'Reranking search results',
  image: 'Profile images',
  safety: 'Safety checks',
  speaker: 'Choosing who speaks in a room',
  vision: 'Looking at pictures',
  transcription: 'Hearing voice notes',
  speech: 'Speaking voice notes',
};

/** Turns a name such as `job_search` or `timeoutSeconds` into "Job search" or "Timeout seconds". */
export function spelled(name: string): string {
  const words = name.replace(/[_.]|(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** Joins the parts of a note, and leaves out the empty ones. */
export const joined = (...parts: unknown[]): string => parts.filter(Boolean).join(' · ');

export const figure = (value: number): string => value.toLocaleString();

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${figure(count)} ${count === 1 ? one : many}`;

/** Formats a cost. Prices are configured without a currency, so none is shown. */
export const cost = (value: number): string =>
  value.toLocaleString(undefined, value < 1 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 2 });

/** Formats what some tokens cost. The API counts a model with no price as 0, which would read as free. */
export const costOf = (tokens: number, value: number): string =>
  tokens > 0 && value === 0 ? 'No price set' : cost(value);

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
  const what = isAsleep(availability) ? 'Asleep' : joined(MODES[mode], reason?.replaceAll('_', ' '));
  return until && (reason || mode !== 'online') ? `${what} until ${moment(until)} your time` : what;
}
