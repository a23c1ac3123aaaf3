import { DAY, HOUR, iso, MINUTE } from '@kith/contracts';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addDays, instantAt, utcDate } from './calendar.ts';
import { cronFault, latestCron, nextCron, wallAt } from './cron.ts';

function walk(time, from, until) {
  const all = [];
  for (let at = nextCron(time, from); at <= until; at = nextCron(time, at + 1)) all.push(at);
  return all;
}

test.each([
  ['a skipped 02:30', '30 2 * * *', 'America/New_York', '2027-03-14', ['07:30']],
  ['a skipped time that lands on another', '30 2,3 * * *', 'America/New_York', '2027-03-14', ['07:30']],
  ['a repeated 01:30', '30 1 * * *', 'America/New_York', '2027-11-07', ['05:30']],
  ['a skipped half hour', '15,40 2 * * *', 'Australia/Lord_Howe', '2027-10-02', ['15:40', '15:45']],
  ['a skipped midnight', '0 0 * * *', 'America/Havana', '2027-03-14', ['05:00']],
  ['an offset of 5:45', '0 9 * * MON', 'Asia/Kathmandu', '2027-03-01', ['03:15']],
])('%s occurs once', (_, cron, zone, date, times) => {
  const from = Date.parse(date);
  expect(walk({ cron, zone }, from, from + DAY - 1).map((at) => iso(at).slice(11, 16))).toEqual(times);
});

test.each([
  ['sun-sun', [0]],
  ['SUN-SUN', [0]],
  ['fri-sun', [5, 6, 0]],
  ['sun-tue', [1, 2, 0]],
])('the weekdays %s are those of the range', (days, expected) => {
  const monday = Date.parse('2027-03-01');
  const times = walk({ cron: `0 9 * * ${days}`, zone: 'UTC' }, monday, monday + 7 * DAY);
  expect(times.map((at) => new Date(at).getUTCDay())).toEqual(expected);
});

const CHANGES = [
  ['America/New_York', '2027-03-14T07:00Z'],
  ['America/New_York', '2027-11-07T06:00Z'],
  ['Australia/Lord_Howe', '2027-10-02T15:30Z'],
  ['Australia/Lord_Howe', '2027-04-03T15:00Z'],
  ['America/Santiago', '2027-04-04T03:00Z'],
  ['Antarctica/Troll', '2027-03-28T01:00Z'],
  ['Asia/Kolkata', '2027-06-01T00:00Z'],
];

test('around a clock change, the next and the latest occurrence agree with placing every wall time', () => {
  const some = (max) => fc.uniqueArray(fc.integer({ min: 0, max }), { minLength: 1, maxLength: 4 });
  const shift = fc.integer({ min: -3 * HOUR, max: 3 * HOUR });
  const span = fc.integer({ min: 0, max: 2 * DAY });
  fc.assert(
    fc.property(
      fc.constantFrom(...CHANGES),
      some(59),
      some(4),
      shift,
      span,
      ([zone, change], minutes, early, by, ms) => {
        const [from, hours] = [Date.parse(change) + by, [...early, 23]];
        const time = { cron: `${minutes} ${hours} * * *`, zone };
        const placed = [-2, -1, 0, 1, 2, 3].flatMap((day) =>
          hours.flatMap((hour) => minutes.map((min) => instantAt(addDays(utcDate(from), day), hour * 60 + min, zone))),
        );
        const expected = [...new Set(placed)].filter((at) => at >= from && at <= from + ms).sort((a, b) => a - b);
        expect(walk(time, from, from + ms)).toEqual(expected);
        expect(latestCron(time, from, from + ms)).toBe(expected.at(-1) ?? null);
      },
    ),
    { numRuns: 300 },
  );
});

test('after a move, a daily time comes on a later local date, and an hourly one does not rest', () => {
  const zone = fc.constantFrom('Pacific/Kiritimati', 'Asia/Kolkata', 'UTC', 'America/St_Johns', 'Pacific/Pago_Pago');
  fc.assert(
    fc.property(zone, zone, fc.integer({ min: 0, max: 23 }), (before, after, hour) => {
      const cron = `0 ${hour} * * *`;
      const at = nextCron({ cron, zone: before }, Date.parse('2027-06-01'));
      const firedWall = wallAt(at, before);
      const next = nextCron({ cron, zone: after, firedWall }, at + MINUTE);
      expect([DAY, 2 * DAY]).toContain(wallAt(next, after) - firedWall);
      expect(nextCron({ cron: '0 * * * *', zone: after, firedWall }, at + 1) - at).toBeLessThanOrEqual(HOUR);
    }),
  );
});

test.each([
  ['0 0 30 2 *', /Never/],
  ['* * * * * *', /once a minute/],
  ['@daily', /five fields/],
  ['2027-03-01T09:00:00', /five fields/],
  ['0 9 L * *', /not supported/],
  ['0 9 * * 5#2', /not supported/],
  ['? 9 * * *', /not supported/],
  ['0 9 1 * +1', /not supported/],
  ['61 * * * *', /minute: 61/],
  ['*/0 * * * *', /stepping/],
])('%s is refused', (cron, why) => expect(cronFault(cron)).toMatch(why));

test.each(['0 0 29 2 *', ' 0\t9 * JUL wed-fri\n', '*/5 1-3,7 * * 0,7'])('%j is taken', (cron) =>
  expect(cronFault(cron)).toBe(null),
);
