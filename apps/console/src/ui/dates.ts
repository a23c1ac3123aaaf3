const DAY_MS = 86_400_000;

/** Adds days to a YYYY-MM-DD date. It counts in UTC, where every day has 24 hours. */
export const addDays = (date: string, days: number): string =>
  new Date(Date.parse(date) + days * DAY_MS).toISOString().slice(0, 10);

export const datesFrom = (first: string, count: number): string[] =>
  Array.from({ length: count }, (_, index) => addDays(first, index));

export const daysBetween = (from: string, until: string): number => (Date.parse(until) - Date.parse(from)) / DAY_MS;

export const dateLabel = (date: string, options: Intl.DateTimeFormatOptions): string =>
  new Date(date).toLocaleDateString(undefined, { ...options, timeZone: 'UTC' });

/** Returns the date and the time of day in a zone. It uses the Swedish locale, which writes both as ISO 8601 does. */
export function nowIn(timeZone: string): { date: string; time: string } {
  const now = new Date().toLocaleString('sv-SE', { timeZone });
  return { date: now.slice(0, 10), time: now.slice(11, 16) };
}

/** Names a zone by its city, as in "Sao Paulo". */
export const placeOf = (timeZone: string): string => timeZone.slice(timeZone.lastIndexOf('/') + 1).replaceAll('_', ' ');

/** Reads the value of a `datetime-local` field, which is in the reader's zone. */
export const instantOf = (local: string): string | null => (local ? new Date(local).toISOString() : null);

/** Writes an instant as a `datetime-local` field wants it. */
export const localOf = (instant: string | null | undefined): string =>
  instant ? new Date(instant).toLocaleString('sv-SE').slice(0, 16).replace(' ', 'T') : '';
