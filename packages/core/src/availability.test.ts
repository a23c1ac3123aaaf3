import { Activity, DAY, HOUR, iso, MINUTE } from '@kith/contracts';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { outlookAt, presenceAt } from './availability.ts';
import { timeOf } from './calendar.ts';
import { repairDay } from './repair-day.ts';
import { placeBlocks } from './schedule.ts';

const life = (settings) => ({ timezone: 'UTC', routine: [], plans: {}, overrides: [], ...settings });
const block = (start, end, activity, more) => ({ start, end, activity, ...more });

test("on Monday at 02:00, Sunday's sleep holds and not Monday's night shift", () => {
  const routine = [
    block('23:00', '07:00', 'sleep', { days: ['sun'] }),
    block('23:00', '07:00', 'work', { days: ['mon'] }),
  ];
  expect(outlookAt(life({ routine }), Date.parse('2027-03-01T02:00Z'))).toMatchObject({
    current: { mode: 'offline', from: '2027-02-28T23:00:00.000Z', until: '2027-03-01T07:00:00.000Z' },
    next: { mode: 'online', source: 'default', until: '2027-03-01T23:00:00.000Z' },
  });
});

test.each([
  ['2027-03-28', 'a skipped time moves forward', '2027-03-28T01:30:00.000Z'],
  ['2027-10-31', 'a repeated time takes the first', '2027-10-31T00:30:00.000Z'],
])('in Berlin on %s, %s, with no gap or overlap', (date, _, edge) => {
  const berlin = life({
    timezone: 'Europe/Berlin',
    plans: { [date]: [block('00:00', '02:30', 'sleep'), block('02:30', '06:00', 'work')] },
  });
  const [sleep, work] = placeBlocks(berlin, date);
  expect([iso(sleep.until), iso(work.from)]).toEqual([edge, edge]);
  expect(outlookAt(berlin, work.from - 1)).toMatchObject({
    current: { mode: 'offline', until: edge },
    next: { mode: 'do_not_disturb', from: edge },
  });
});

test("manual overrides beat the persona's own, which beat the schedule", () => {
  const override = (id, source, mode, hours) => ({
    id,
    source,
    mode,
    conversationId: null,
    reason: null,
    startsAt: 0,
    endsAt: hours * HOUR,
  });
  const layered = life({
    routine: [block('00:00', '06:00', 'work')],
    overrides: [override(1, 'manual', 'online', 1), override(2, 'tool', 'offline', 2)],
  });
  expect([0.5, 1.5, 2.5, 7].map((hours) => presenceAt(layered, hours * HOUR).source)).toEqual([
    'manual',
    'tool',
    'schedule',
    'default',
  ]);
});

test('a generated day with gaps, overlaps and odd times is repaired into whole 10-minute blocks', () => {
  const rough = [
    block('7:05 AM', '8:32 am', 'Meal'),
    block('8:00', '17:00', 'work'),
    block('12:00', '13:00', 'lunching'),
    block('soon', '9', 'rest'),
    block('10:30 PM', '24:00', 'sleep'),
  ];
  expect(repairDay(rough).map(({ start, end, activity }) => `${start}-${end} ${activity}`)).toEqual([
    '07:10-08:00 meal',
    '08:00-12:00 work',
    '12:00-13:00 free',
    '13:00-17:00 work',
    '22:30-00:00 sleep',
  ]);
});

// Each is a few days before a change of the clocks: by an hour, by half an hour, at midnight, or by a whole day.
const CHANGES = [
  ['Europe/Berlin', '2027-03-26'],
  ['Europe/Berlin', '2027-10-29'],
  ['America/New_York', '2027-03-12'],
  ['America/Santiago', '2027-04-02'],
  ['America/Havana', '2027-03-12'],
  ['Australia/Lord_Howe', '2027-10-01'],
  ['Pacific/Apia', '2011-12-28'],
  ['Asia/Kathmandu', '2027-01-01'],
];

test('over zones and clock changes, a full day leaves no gap, and stretches meet exactly', () => {
  const cuts = fc.uniqueArray(fc.nat(143), { minLength: 2, maxLength: 12 }).map((slots) => slots.sort((a, b) => a - b));
  const property = fc.property(fc.constantFrom(...CHANGES), cuts, fc.nat(), ([timezone, date], slots, shift) => {
    const routine = slots.map((slot, index) =>
      block(timeOf(slot * 10), timeOf(slots[(index + 1) % slots.length] * 10), Activity.options[(shift + index) % 12], {
        title: `b${index}`,
      }),
    );
    const lived = life({ timezone, routine });
    const start = Date.parse(date);
    for (let stretch = presenceAt(lived, start); stretch.until < start + 4 * DAY; ) {
      const next = presenceAt(lived, stretch.until);
      expect(next).toMatchObject({ source: 'schedule', from: stretch.until });
      expect(next.until).toBeGreaterThan(next.from);
      expect(presenceAt(lived, next.until - MINUTE / 2)).toMatchObject({
        reason: next.reason,
        from: next.from,
        until: next.until,
      });
      stretch = next;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
