/** Adds days to a YYYY-MM-DD date. It counts in UTC, where every day has 24 hours. */
export const addDays = (date: string, days: number): string =>
  new Date(Date.parse(date) + days * 86_400_000).toISOString().slice(0, 10);

export const dateLabel = (date: string, options: Intl.DateTimeFormatOptions): string =>
  new Date(date).toLocaleDateString(undefined, { ...options, timeZone: 'UTC' });

/** Returns the date and the time of day in a zone. It uses the Swedish locale, which writes both as ISO 8601 does. */
export function nowIn(timeZone: string): { date: string; time: string } {
  const now = new Date().toLocaleString('sv-SE', { timeZone });
  return { date: now.slice(0, 10), time: now.slice(11, 16) };
}
