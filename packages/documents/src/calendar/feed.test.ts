import { DAY } from '@kith/contracts';
import { expect, test } from 'vitest';
import { readFeed } from './feed.ts';
import { readCalendar } from './index.ts';

/** The clocks change on 14 March in America, and on 28 March in Europe. */
const NOW = Date.parse('2027-03-08T12:00:00Z');

const event = (lines) => `BEGIN:VEVENT\n${lines.trim().replace(/ *\| */g, '\n')}\nEND:VEVENT`;
const feed = (head, ...events) =>
  Buffer.from(['BEGIN:VCALENDAR', head, ...events.map(event), 'END:VCALENDAR', ''].join('\n').replaceAll('\n', '\r\n'));
const read = (bytes, more = {}) => readFeed({ format: 'calendar', bytes, now: NOW, timezone: null, ...more });
const short = (at) => new Date(at).toISOString().slice(5, 16);
const listed = ({ events }) =>
  events.map(
    ({ title, startsAt, endsAt, busy }) => `${short(startsAt)} ${short(endsAt)} ${title}${busy ? '' : ' free'}`,
  );
const NOTHING = { unreadable: 0, tooComplex: 0, unknownZone: 0, overLimit: 0 };

const GOOGLE = feed(
  'PRODID:-//Google Inc//Google Calendar 70.9054//EN\nVERSION:2.0\nCALSCALE:GREGORIAN\nMETHOD:PUBLISH\nX-WR-CALNAME:owner@example.com\nX-WR-TIMEZONE:America/New_York',
  `DTSTART;TZID=America/New_York:20270310T150000 | DTEND;TZID=America/New_York:20270310T160000 | UID:a@google.com
RECURRENCE-ID;TZID=America/New_York:20270309T090000 | SEQUENCE:1 | STATUS:CONFIRMED | SUMMARY:Choir\\, moved | TRANSP:OPAQUE`,
  `DTSTART;TZID=America/New_York:20200107T090000 | DTEND;TZID=America/New_York:20200107T100000
RRULE:FREQ=WEEKLY;WKST=SU;UNTIL=20270406T125959Z;BYDAY=TU | EXDATE;TZID=America/New_York:20270323T090000 | UID:a@google.com
ATTENDEE;CUTYPE=INDIVIDUAL;CN=guest@example.com;X-NUM-GUESTS=0:mailto:guest@example.com | DESCRIPTION:hidden notes
LOCATION:hidden street | SUMMARY:Choir https://meet.example/hidden | BEGIN:VALARM | SUMMARY:hidden alarm | DURATION:PT5M | END:VALARM`,
  'DTSTART;TZID=America/New_York:20270330T090000 | UID:a@google.com | RECURRENCE-ID:20270330T130000Z | STATUS:CANCELLED',
  'DTSTART;VALUE=DATE:20270313 | DTEND;VALUE=DATE:20270315 | UID:b@google.com | SUMMARY:Trip | TRANSP:TRANSPARENT',
  'DTSTART:20270311T170000Z | DURATION:PT45M | UID:c@google.com | CLASS:PRIVATE | SUMMARY:hidden doctor',
  'DTSTART:20270312T080000 | DTEND:20270312T083000 | UID:d@google.com | SUMMARY:Floating',
  'DTSTART:20270312T170000Z | DTEND:20270312T180000Z | UID:e@google.com | STATUS:CANCELLED | SUMMARY:hidden off',
  'DTSTART:20190312T170000Z | DTEND:20190312T180000Z | UID:f@google.com | SUMMARY:hidden past',
  'DTSTART:20270601T170000Z | DTEND:20270601T180000Z | UID:g@google.com | SUMMARY:June',
);

test("Google's feed is read across a clock change, with its exceptions", () => {
  expect(listed(read(GOOGLE))).toEqual([
    '03-02T14:00 03-02T15:00 Choir',
    '03-10T20:00 03-10T21:00 Choir, moved',
    '03-11T17:00 03-11T17:45 null',
    '03-12T13:00 03-12T13:30 Floating',
    '03-13T05:00 03-15T04:00 Trip free',
    '03-16T13:00 03-16T14:00 Choir',
  ]);
  expect(read(GOOGLE).leftOut).toEqual(NOTHING);
  expect(listed(read(GOOGLE, { timezone: 'Asia/Tokyo' }))).toContain('03-12T15:00 03-14T15:00 Trip free');
});

test('what is kept has nothing private, and gives the events of any later day', () => {
  const { source } = read(GOOGLE);
  expect(source).not.toMatch(/hidden|example|google/);
  for (const days of [0, 9, 30, 80]) {
    const now = NOW + days * DAY;
    expect(read(Buffer.from(source), { now }).events).toEqual(read(GOOGLE, { now }).events);
  }
});

const vtimezone = (name) =>
  `BEGIN:VTIMEZONE\nTZID:${name}\nBEGIN:STANDARD\nDTSTART:16010101T030000\nTZOFFSETFROM:+0200\nTZOFFSETTO:+0100
RRULE:FREQ=YEARLY;INTERVAL=1;BYDAY=-1SU;BYMONTH=10\nEND:STANDARD\nBEGIN:DAYLIGHT\nDTSTART:16010101T020000\nTZOFFSETFROM:+0100
TZOFFSETTO:+0200\nRRULE:FREQ=YEARLY;INTERVAL=1;BYDAY=-1SU;BYMONTH=3\nEND:DAYLIGHT\nEND:VTIMEZONE`;

test.each([
  ['W. Europe Standard Time', vtimezone('W. Europe Standard Time')],
  ['W. Europe Standard Time', 'VERSION:2.0'],
  ['Customized Time Zone', vtimezone('Customized Time Zone')],
  ['"(UTC+01:00) Amsterdam, Berlin"', vtimezone('(UTC+01:00) Amsterdam\\, Berlin')],
])("Outlook's feed is read in the zone %s (%#)", (zone, head) => {
  const bytes = feed(
    `METHOD:PUBLISH\nPRODID:Microsoft Exchange Server 2010\n${head}`,
    `RRULE:FREQ=WEEKLY;COUNT=4;INTERVAL=1;BYDAY=MO;WKST=MO | EXDATE;TZID=${zone}:20270308T100000,20270315T100000 | UID:040000008200E0
SUMMARY;LANGUAGE=en-US:Review | DTSTART;TZID=${zone}:20270308T100000 | DTEND;TZID=${zone}:20270308T103000 | CLASS:PUBLIC`,
    'RRULE:FREQ=DAILY;COUNT=2 | UID:2 | CLASS:PRIVATE | DTSTART;VALUE=DATE:20270309 | DTEND;VALUE=DATE:20270310',
    `UID:2 | RECURRENCE-ID;TZID=${zone}:20270310T000000 | SUMMARY:Away | DTSTART;VALUE=DATE:20270312 | X-MICROSOFT-CDO-BUSYSTATUS:FREE`,
  );
  expect(listed(read(bytes))).toEqual([
    '03-09T00:00 03-10T00:00 null',
    '03-12T00:00 03-13T00:00 null free',
    '03-22T09:00 03-22T09:30 Review',
    '03-29T08:00 03-29T08:30 Review',
  ]);
});

test.each([
  ['DTSTART:20240229T100000Z | RRULE:FREQ=YEARLY', []],
  ['DTSTART:20270131T100000Z | RRULE:FREQ=MONTHLY', ['03-31T10:00']],
  ['DTSTART:20270129T100000Z | RRULE:FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1', ['03-31T10:00']],
  ['DTSTART:20260319T100000Z | RRULE:FREQ=YEARLY;BYDAY=TH;BYMONTH=3;BYSETPOS=3', ['03-18T10:00']],
  ['DTSTART:20270112T100000Z | RRULE:FREQ=MONTHLY;INTERVAL=2;BYDAY=2TU', ['03-09T10:00']],
  [
    'DTSTART:20270307T100000Z | RRULE:FREQ=WEEKLY;INTERVAL=2;COUNT=3;BYDAY=SU,MO;WKST=SU',
    ['03-07T10:00', '03-08T10:00', '03-21T10:00'],
  ],
  [
    'DTSTART:20270309T100000Z | RRULE:FREQ=DAILY;UNTIL=20270310 | RDATE:20270320T110000Z',
    ['03-09T10:00', '03-10T10:00', '03-20T11:00'],
  ],
  ['DTSTART;VALUE=DATE:19600320 | RRULE:FREQ=YEARLY', ['03-20T00:00']],
  ['DTSTART:20270320', ['03-20T00:00']],
  ['DTSTART;TZID=America/New_York:20270314T023000', ['03-14T07:30']],
])('%s', (lines, starts) => {
  const { events, leftOut } = read(feed('VERSION:2.0', lines));
  expect([events.map(({ startsAt }) => short(startsAt)), leftOut]).toEqual([starts, NOTHING]);
});

test('an older version of a series gives way, with the exception that was deleted since', () => {
  const series = 'UID:1 | DTSTART:20270309T100000Z | DURATION:PT1H | RRULE:FREQ=DAILY;COUNT=2';
  const bytes = feed(
    'VERSION:2.0',
    `${series} | SEQUENCE:2 | SUMMARY:New | EXDATE:20270310T100000Z | RDATE;VALUE=PERIOD:20270320T100000Z/PT3H`,
    `${series} | SEQUENCE:1 | SUMMARY:Old`,
    'UID:1 | SEQUENCE:1 | RECURRENCE-ID:20270310T100000Z | DTSTART:20270311T100000Z',
  );
  expect(listed(read(bytes))).toEqual(['03-09T10:00 03-09T11:00 New', '03-20T10:00 03-20T13:00 New']);
});

test('a byte order mark and a fold inside a character change nothing', () => {
  const bytes = feed('VERSION:2.0', 'DTSTART:20270309T100000Z | SUMMARY:歯医者');
  const at = bytes.indexOf('医') + 1;
  const folded = Buffer.concat([
    Buffer.from('\uFEFF'),
    bytes.subarray(0, at),
    Buffer.from('\r\n '),
    bytes.subarray(at),
  ]);
  expect(read(folded).events[0].title).toBe('歯医者');
});

test('bad entries are counted, and cost only themselves', () => {
  const at = 'DTSTART:20270309T100000Z';
  const { events, leftOut } = read(
    feed(
      'VERSION:2.0',
      `${at} | RRULE:FREQ=SECONDLY`,
      `${at} | RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30`,
      `${at} | RRULE:FREQ=SOMETIMES`,
      'DTSTART:20270231T100000Z',
      'SUMMARY:No time',
      `${at} | RDATE;VALUE=PERIOD:20270310T100000Z/PT999999999H`,
      `${at} | RDATE;VALUE=PERIOD:20270310T100000Z/20270309T100000Z`,
      'DTSTART;TZID=Atlantis:20270309T100000',
      ...Array(60).fill(at),
    ),
  );
  expect([events.length, leftOut]).toEqual([50, { unreadable: 5, tooComplex: 2, unknownZone: 1, overLimit: 10 }]);
});

test('a page, a feed that breaks off and one with too many entries are refused', () => {
  const many = `BEGIN:VCALENDAR\n${'BEGIN:VEVENT\nDTSTART:20270309\nEND:VEVENT\n'.repeat(100_000)}END:VCALENDAR`;
  const codes = ['<!doctype html>', '', GOOGLE.subarray(0, -20), many].map((body) => read(Buffer.from(body)).code);
  expect(codes).toEqual(['not_a_calendar', 'not_a_calendar', 'cut_short', 'too_large']);
});

test('a reader in another process, with another zone as its own, gives the same', async () => {
  const before = process.env.TZ;
  process.env.TZ = 'Pacific/Kiritimati';
  const reading = readCalendar({ bytes: GOOGLE, now: NOW, timezone: null });
  const apart = await reading.finally(() =>
    before ? Object.assign(process.env, { TZ: before }) : delete process.env.TZ,
  );
  expect(apart).toEqual(read(GOOGLE));
});
