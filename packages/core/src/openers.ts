import { type CalendarEvent, DAY, HOUR, type Instant, MINUTE, type Random } from '@kith/contracts';
import { type Life, nextAvailable, presenceAt } from './availability.ts';
import { addDays, instantAt, localTime } from './calendar.ts';
import { placeBlocks } from './schedule.ts';

/** Counts the openers that a user has had. A message from the user resets `unanswered` and `tries` to 0. */
export interface OpenerCount {
  unanswered: number;
  /** Tries include the openers that the model declined to write. */
  tries: number;
  triedAt: Instant | null;
  /** `day` is the persona's local date of the latest opener, and `today` counts the openers on that date. */
  day: string | null;
  today: number;
}

export interface OpenerSituation {
  now: Instant;
  life: Life;
  userZone: string;
  lastMessageAt: Instant;
  count: OpenerCount;
  perDay: number;
  /** A follow-up is something that the user said would happen, and that has happened by now. */
  followUp: string | null;
  /** The events of the user's calendar that the opener's prompt would show. */
  usersEvents?: CalendarEvent[] | undefined;
  random: Random;
}

export type OpenerVerdict = { write: string } | { at: Instant } | 'stop';

const MAX_UNANSWERED = 3;
const MAX_TRIES = 5;

/** The first opener waits for this much silence, with news and without. Each further try doubles the wait. */
export const WAIT_WITH_NEWS = 3 * HOUR;
const WAIT_WITHOUT = DAY;

const NIGHT = { from: '22:00', untilMinutes: 8 * 60, until: '08:00' };

/** Returns `at` itself, or the next morning if it is in the user's night. */
function outsideNight(at: Instant, zone: string): Instant {
  const { date, time } = localTime(at, zone);
  if (time >= NIGHT.until && time < NIGHT.from) return at;
  return instantAt(time < NIGHT.until ? date : addDays(date, 1), NIGHT.untilMinutes, zone);
}

function newsOf({ now, life, followUp, usersEvents = [], userZone }: OpenerSituation, since: Instant): string | null {
  if (followUp) return `Ask how this went: ${followUp}`;
  const ended = usersEvents.findLast(
    ({ title, busy, recurring, endsAt }) =>
      title && busy && !recurring && endsAt <= now && endsAt > Math.max(since, now - DAY),
  );
  // The reason is stored with the turn, so it has no title, which would outlive the calendar.
  if (ended) {
    const { date, time } = localTime(ended.startsAt, userZone);
    return `Ask how this went: the event in usersCalendar of ${ended.allDay?.first ?? `${date} ${time}`}`;
  }
  const today = localTime(now, life.timezone).date;
  const special = [addDays(today, -1), today]
    .flatMap((date) => placeBlocks(life, date))
    .findLast(({ block, until }) => block.kind === 'special' && until <= now && until > Math.max(since, now - DAY));
  return special ? `Something from your day: ${special.block.title ?? special.block.activity}` : null;
}

/** Decides whether the persona writes first now, when to look again, or that it has stopped until the user writes. */
export function judgeOpener(situation: OpenerSituation): OpenerVerdict {
  const { now, life, count, perDay, random } = situation;
  if (count.unanswered >= MAX_UNANSWERED || count.tries >= MAX_TRIES) return 'stop';
  // The jitter keeps a fleet's openers from bunching at the edges of blocks and nights.
  const after = (at: Instant): OpenerVerdict => ({ at: at + Math.round((2 + 58 * random()) * MINUTE) });

  const since = Math.max(situation.lastMessageAt, count.triedAt ?? 0);
  const news = newsOf(situation, since);
  const earliest = since + WAIT_WITH_NEWS * 2 ** count.tries;
  const dueAt = news ? earliest : since + WAIT_WITHOUT * 2 ** count.tries;
  if (now < dueAt) return after(Math.max(earliest, Math.min(dueAt, now + 2 * HOUR)));

  const today = localTime(now, life.timezone).date;
  if ((count.day === today ? count.today : 0) >= perDay) return after(instantAt(addDays(today, 1), 0, life.timezone));
  const morning = outsideNight(now, situation.userZone);
  if (morning > now) return after(morning);
  const { mode, until } = presenceAt(life, now);
  if (mode !== 'online') return after(Math.min(until ?? Infinity, now + 12 * HOUR));
  return { write: news ?? 'You have not heard from each other for a while.' };
}

/**
 * Returns when an opener that the API asked for may go: once the persona is not offline and it is not the user's night.
 * It goes after two days in any case, so that it cannot wait for ever.
 */
export function openerMayGoAt(now: Instant, askedAt: Instant, life: Life, userZone: string | null): Instant {
  const back = nextAvailable(life, presenceAt(life, now));
  const availableAt = back ? Math.max(now, back.from ?? now) : now + HOUR;
  return Math.min(Math.max(now, askedAt + 2 * DAY), userZone ? outsideNight(availableAt, userZone) : availableAt);
}
