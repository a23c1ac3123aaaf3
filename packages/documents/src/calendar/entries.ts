// Cuts a feed into its entries and zones, and drops every property that Kith has no use for. Each entry is parsed apart,
// so that a malformed one costs only itself.
import { CALENDAR_LIMITS, type CalendarError } from '@kith/contracts';

export interface Feed {
  /** The lines of each VEVENT, without its BEGIN and END. */
  entries: string[][];
  /** The text of each VTIMEZONE. */
  zones: string[];
  /** The value of X-WR-TIMEZONE. */
  zoneName: string | null;
}

const WANTED =
  /^(UID|SEQUENCE|SUMMARY|CLASS|STATUS|TRANSP|X-MICROSOFT-CDO-BUSYSTATUS|DTSTART|DTEND|DURATION|RRULE|RDATE|EXDATE|RECURRENCE-ID)[;:]./i;
const FOLD = /(?:\r\n|\n|\r)[ \t]/g;

const CUT_SHORT: CalendarError = { code: 'cut_short', detail: 'The feed breaks off before END:VCALENDAR.' };

/** Unfolds lines before it decodes them, since a fold may lie inside a character. */
function linesOf(bytes: Uint8Array): string[] {
  const buffer = Buffer.from(bytes);
  const text =
    buffer[0] === 0xff && buffer[1] === 0xfe
      ? buffer.toString('utf16le').replace(FOLD, '')
      : Buffer.from(buffer.toString('latin1').replace(FOLD, ''), 'latin1').toString();
  return text.split(/[\r\n]+/).flatMap((line) => line.trim() || []);
}

export function splitFeed(bytes: Uint8Array): Feed | CalendarError {
  const lines = linesOf(bytes);
  if (lines[0]?.toUpperCase() !== 'BEGIN:VCALENDAR') {
    const what = lines[0]?.startsWith('<') ? 'a web page, such as one to sign in' : 'something else';
    return { code: 'not_a_calendar', detail: `The address gives no iCalendar feed, but ${what}.` };
  }
  if (!lines.some((line) => /^END:VCALENDAR$/i.test(line))) return CUT_SHORT;
  const feed: Feed = { entries: [], zones: [], zoneName: null };
  const open: string[] = [];
  let part: string[] = [];
  for (const line of lines) {
    const [, edge, name = ''] = /^(BEGIN|END):(.*)/.exec(line.slice(0, 100).toUpperCase()) ?? [];
    if (edge === 'BEGIN' && open.push(name) === 2) part = [];
    if (open[1] === 'VTIMEZONE' || (open[1] === 'VEVENT' && open.length === 2 && WANTED.test(line))) part.push(line);
    if (open.length === 1) feed.zoneName ??= /^X-WR-TIMEZONE[^:]*:(.+)/i.exec(line)?.[1] ?? null;
    if (edge !== 'END') continue;
    if (open.pop() !== name) return { code: 'unreadable', detail: 'The feed ends a part that it has not begun.' };
    if (open.length === 1 && name === 'VEVENT') feed.entries.push(part);
    if (open.length === 1 && name === 'VTIMEZONE') feed.zones.push(part.join('\n'));
  }
  if (open.length > 0) return CUT_SHORT;
  if (feed.entries.length > CALENDAR_LIMITS.entries)
    return { code: 'too_large', detail: `The feed has more than ${CALENDAR_LIMITS.entries} entries.` };
  return feed;
}

export function joinFeed({ entries, zones, zoneName }: Feed): string {
  const events = entries.flatMap((lines) => ['BEGIN:VEVENT', ...lines, 'END:VEVENT']);
  const zone = zoneName ? [`X-WR-TIMEZONE:${zoneName}`] : [];
  return ['BEGIN:VCALENDAR', ...zone, ...zones, ...events, 'END:VCALENDAR'].join('\n').replaceAll('\0', '');
}
