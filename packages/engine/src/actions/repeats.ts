// Turns the plain fields of a repeating reminder into cron, which a small model could not be trusted to write.
import { REMINDER_DAYS } from '@kith/brain';
import type { Metadata } from '@kith/contracts';

export interface Repeat {
  cron: string;
  /** Says the schedule in words, for the model. */
  label: string;
}

interface Given {
  repeat?: 'daily' | 'weekdays' | 'weekly' | 'monthly';
  time?: string;
  days?: string[];
  dayOfMonth?: number;
}

function weekly(days: string[]): Repeat {
  const named = REMINDER_DAYS.filter((day) => days.includes(day));
  return { cron: `* * ${named.map((day) => REMINDER_DAYS.indexOf(day))}`, label: `every ${named.join(', ')}` };
}

function monthly(day: number): Repeat {
  if (day === 31) return { cron: 'L * *', label: 'on the last day of each month' };
  return { cron: `${day} * *`, label: `on day ${day} of each month${day > 28 ? ' that has one' : ''}` };
}

/** Gives the date fields of the cron expression, or what is wrong with the arguments. */
function datesOf({ repeat, days = [], dayOfMonth }: Given): Repeat | string {
  if (days.length > 0 && repeat !== 'weekly') return 'Give "days" only with "repeat": "weekly".';
  if (dayOfMonth !== undefined && repeat !== 'monthly') return 'Give "dayOfMonth" only with "repeat": "monthly".';
  if (repeat === 'weekly') return days.length > 0 ? weekly(days) : 'Give the "days" of a weekly reminder.';
  if (repeat === 'monthly') return dayOfMonth ? monthly(dayOfMonth) : 'Give the "dayOfMonth" of a monthly reminder.';
  return repeat === 'daily' ? { cron: '* * *', label: 'every day' } : { cron: '* * 1-5', label: 'monday to friday' };
}

/** Reads arguments that fit the schema of `set_reminder`. Gives null for a single reminder, and a string for a fault. */
export function repeatOf({ at, inMinutes, ...others }: Metadata): Repeat | string | null {
  const given: Given = others;
  const { repeat, time, days, dayOfMonth } = given;
  if (!repeat)
    return time || days?.length || dayOfMonth ? 'Give "time", "days" and "dayOfMonth" only with "repeat".' : null;
  if (!time || at !== undefined || inMinutes !== undefined)
    return 'With "repeat", give "time", and neither "at" nor "inMinutes".';
  const dates = datesOf(given);
  if (typeof dates === 'string') return dates;
  const [hour, minute] = time.split(':').map(Number);
  return { cron: `${minute} ${hour} ${dates.cron}`, label: `${dates.label} at ${time}` };
}
