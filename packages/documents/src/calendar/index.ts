import type { CalendarError } from '@kith/contracts';
import { DocumentError } from '../document.ts';
import { CALENDAR_BUDGET } from '../limits.ts';
import { createReaders } from '../readers.ts';
import type { CalendarJob, ReadCalendar } from './feed.ts';

export type { ReadCalendar };

/** Calendars have readers of their own, so that none waits for a long document. */
const readApart = createReaders<ReadCalendar | CalendarError>(CALENDAR_BUDGET);

/** Reads an iCalendar feed in another process, and lists its events around `now`, or says why it cannot be read. */
export async function readCalendar(
  job: Omit<CalendarJob, 'format'>,
  signal?: AbortSignal,
): Promise<ReadCalendar | CalendarError> {
  try {
    return await readApart({ format: 'calendar', ...job }, signal);
  } catch (error) {
    if (error instanceof DocumentError) return { code: 'too_large', detail: error.message };
    throw error;
  }
}
