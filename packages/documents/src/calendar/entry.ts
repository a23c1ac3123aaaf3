import { CALENDAR_LIMITS, type CalendarLeftOut, DAY, type Instant, SECOND } from '@kith/contracts';
import ICAL from 'ical.js';
import { UTC, type Wall, type Zone } from './zones.ts';

// Some feeds write a date without VALUE=DATE.
ICAL.design.strict = false;

/** Says why an entry is left out. */
export class LeftOut extends Error {
  readonly reason: keyof CalendarLeftOut;

  constructor(reason: keyof CalendarLeftOut) {
    super(reason);
    this.reason = reason;
  }
}

export interface Time {
  wall: Wall;
  zone: Zone;
  isDate: boolean;
  /** An RDATE may have a length of its own. */
  length?: Entry['length'];
}

export interface Zones {
  named(name: string): Zone | undefined;
  floating: Zone;
  ofDates: Zone;
}

/** An event, a series, or an exception to a series. */
export interface Entry {
  uid: string | undefined;
  sequence: number;
  title: string | null;
  isPrivate: boolean;
  cancelled: boolean;
  busy: boolean;
  start: Time;
  /** Days go by the wall clock, and `ms` is exact. */
  length: { days: number; ms: number };
  rules: Record<string, unknown>[];
  added: Time[];
  excluded: Time[];
  /** The occurrence that this entry replaces. */
  replaces: Time | undefined;
  /** The lines that say when it happens. */
  lines: string[];
}

type Property = [name: string, parameters: { tzid?: string; range?: string }, type: string, ...values: unknown[]];

export const instantOf = ({ wall, zone }: Time): Instant => zone(wall);

export function readTime(value: unknown, local: Zone | undefined, ofDates: Zone): Time {
  const [, date, time, utc] = /^(\d{4}-\d\d-\d\d)(?:T(\d\d:\d\d:\d\d)(Z)?)?$/.exec(String(value)) ?? [];
  const wall = Date.parse(`${date}T${time ?? '00:00:00'}Z`);
  if (Number.isNaN(wall) || !new Date(wall).toISOString().startsWith(String(date))) throw new LeftOut('unreadable');
  const zone = !time ? ofDates : utc ? UTC : local;
  if (!zone) throw new LeftOut('unknownZone');
  return { wall, zone, isDate: !time };
}

function statedLength(start: Time, end: Time | undefined, duration: string | undefined): Entry['length'] {
  if (end && !start.isDate) return { days: 0, ms: instantOf(end) - instantOf(start) };
  if (end) return { days: Math.ceil((end.wall - start.wall) / DAY) || 1, ms: 0 };
  if (!duration) return { days: start.isDate ? 1 : 0, ms: 0 };
  const parsed = ICAL.Duration.fromString(duration);
  const days = parsed.weeks * 7 + parsed.days;
  return { days, ms: parsed.toSeconds() * SECOND - days * DAY };
}

/** Refuses a length that is negative, or a hundred years or more. */
function lengthOf(start: Time, end: Time | undefined, duration: string | undefined): Entry['length'] {
  const { days, ms } = statedLength(start, end, duration);
  if (!(ms >= 0 && days >= 0 && days + ms / DAY < 36_500)) throw new LeftOut('unreadable');
  return { days, ms };
}

/** Cuts a title, and takes links out of it, since one may let anybody into a meeting. */
function titleOf(summary = ''): string | null {
  const words = summary.slice(0, 2000).replace(/\b(?:https?:\/\/|www\.)\S+/gi, '');
  const line = words.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  return line.slice(0, CALENDAR_LIMITS.title).toWellFormed() || null;
}

export function readEntry(lines: string[], zones: Zones): Entry {
  const properties: Property[] = lines.map((line) => ICAL.parse.property(line) as Property);
  const all = (name: string): Property[] => properties.filter((property) => property[0] === name);
  const text = (name: string): string | undefined => all(name)[0]?.[3]?.toString();
  const is = (name: string, value: string): boolean => text(name)?.toUpperCase() === value;
  const times = (name: string, floating: Zone): Time[] =>
    all(name).flatMap(([, { tzid }, , ...values]) =>
      values.map((value) => {
        const read = (time: unknown): Time => readTime(time, tzid ? zones.named(tzid) : floating, zones.ofDates);
        if (!Array.isArray(value)) return read(value);
        const [from, to] = [read(value[0]), String(value[1])];
        return {
          ...from,
          length: to.includes('P') ? lengthOf(from, undefined, to) : lengthOf(from, read(to), undefined),
        };
      }),
    );

  const [replaces] = times('recurrence-id', zones.floating);
  const start = times('dtstart', zones.floating)[0] ?? replaces;
  if (!start || all('recurrence-id')[0]?.[1].range) throw new LeftOut('unreadable');
  return {
    uid: text('uid'),
    sequence: Number(text('sequence')) || 0,
    title: titleOf(text('summary')),
    isPrivate: Boolean(text('class')) && !is('class', 'PUBLIC'),
    cancelled: is('status', 'CANCELLED'),
    busy: !is('transp', 'TRANSPARENT') && !is('x-microsoft-cdo-busystatus', 'FREE'),
    start,
    length: lengthOf(start, times('dtend', start.zone)[0], text('duration')),
    rules: all('rrule').map((property) => property[3] as Record<string, unknown>),
    added: times('rdate', start.zone),
    excluded: times('exdate', start.zone),
    replaces,
    lines: lines.filter((line) => !/^(UID|SUMMARY)[;:]/i.test(line)),
  };
}
