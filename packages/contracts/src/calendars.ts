import { z } from 'zod';
import { Mode } from './availability.ts';
import { Id, Timestamp, text } from './fields.ts';
import { LIMITS } from './limits.ts';
import { Activity } from './schedule.ts';
import type { Instant } from './time.ts';

export const CALENDAR_LIMITS = {
  /** The size of a feed, packed or unpacked. */
  bytes: 10 * 1_048_576,
  /** The entries of a feed, past ones included. A series counts once, and so does each exception to it. */
  entries: 50_000,
  /** The events that are kept, in all and on one day. */
  events: 1000,
  eventsPerDay: 50,
  daysBack: 7,
  daysAhead: 35,
  title: 200,
};

const CalendarUrl = text(LIMITS.url)
  .trim()
  .overwrite((url) => url.replace(/^webcals?:/i, 'https:'))
  .refine((url) => /^https?:\/\//i.test(url) && URL.canParse(url), 'Must be an https, http or webcal address')
  .optional()
  .describe('The iCalendar address, which is never shown again. Leave it out to keep the stored one.');

export const PersonaCalendarInput = z.strictObject({
  url: CalendarUrl,
  activity: Activity.exclude(['sleep']).default('errand').describe("Of each event's block."),
  mode: Mode.default('do_not_disturb').describe('The availability during an event.'),
});
export type PersonaCalendarInput = z.output<typeof PersonaCalendarInput>;

export const UserCalendarInput = z.strictObject({
  url: CalendarUrl,
  personaIds: z
    .array(Id)
    .max(100)
    .nullable()
    .optional()
    .describe('The personas that may know of the events. Null is all. If left out, it stays as it is: all, at first.'),
});
export type UserCalendarInput = z.output<typeof UserCalendarInput>;

const ShownEvent = z
  .object({
    title: z.string().nullable().describe('Null if the event is private, or has no title.'),
    startsAt: Timestamp,
    endsAt: Timestamp,
    allDay: z.object({ first: z.string(), last: z.string() }).nullable().describe('The dates of an all-day event.'),
    busy: z.boolean().describe('False if the calendar shows this time as free.'),
    recurring: z.boolean(),
  })
  .meta({ id: 'CalendarEvent' });

/** One occurrence of an event, as Kith keeps it. */
export interface CalendarEvent extends Omit<z.output<typeof ShownEvent>, 'startsAt' | 'endsAt'> {
  startsAt: Instant;
  endsAt: Instant;
}

const count = z.number().int();

const CalendarLeftOut = z.object({
  unreadable: count.describe('Entries with a missing or malformed time or rule.'),
  tooComplex: count.describe('Series that repeat more often than hourly, or take too long to work out.'),
  unknownZone: count.describe('Entries in a zone that neither the feed nor Kith knows.'),
  overLimit: count.describe('Events past the limit for a day, or for the calendar.'),
});
export type CalendarLeftOut = z.output<typeof CalendarLeftOut>;

export const CalendarError = z.object({
  code: z.enum(['unreachable', 'http_error', 'too_large', 'not_a_calendar', 'cut_short', 'unreadable']),
  detail: z.string(),
});
export type CalendarError = z.output<typeof CalendarError>;

const Calendar = z.object({
  host: z.string().describe('All that is shown of the address.'),
  status: z.enum(['pending', 'ok', 'failing', 'resting']).describe("A user's calendar rests after 30 silent days."),
  fetchedAt: Timestamp.nullable().describe('The last good fetch.'),
  nextFetchAt: Timestamp.nullable(),
  lastError: CalendarError.extend({ at: Timestamp }).nullable().describe('Null again after a good fetch.'),
  leftOut: CalendarLeftOut,
  events: z.array(ShownEvent).describe('From 7 days ago to 35 days ahead, earliest first.'),
});
export type Calendar = z.output<typeof Calendar>;

export const PersonaCalendar = Calendar.extend({ activity: Activity, mode: Mode }).meta({ id: 'PersonaCalendar' });
export type PersonaCalendar = z.output<typeof PersonaCalendar>;

export const UserCalendar = Calendar.extend({ personaIds: z.array(z.string()).nullable() }).meta({
  id: 'UserCalendar',
});
export type UserCalendar = z.output<typeof UserCalendar>;
