import { DAY, MINUTE } from '@kith/contracts';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { presenceAt } from './availability.ts';

/** The clocks change in Berlin two days later. */
const START = Date.parse('2027-03-26T00:00:00Z');
const minutes = (least, most) => fc.integer({ min: least, max: most }).map((count) => count * MINUTE);
const USUAL = {
  timezone: 'Europe/Berlin',
  routine: [
    { start: '23:00', end: '07:00', activity: 'sleep' },
    { start: '09:00', end: '17:00', activity: 'work' },
  ],
  plans: {},
  overrides: [],
};

test('an event holds for exactly its time, but a long one gives way to sleep', () => {
  const property = fc.property(minutes(0, 4000), minutes(1, 3000), minutes(-300, 3000), (from, length, offset) => {
    const [startsAt, at] = [START + from, START + from + offset];
    const events = [{ title: 'Fair', startsAt, endsAt: startsAt + length, allDay: null }];
    const life = { ...USUAL, calendar: { activity: 'errand', mode: 'offline', events } };
    const usual = presenceAt(USUAL, at).reason;
    const holds = offset >= 0 && offset < length && (length < DAY || usual !== 'sleep');
    expect(presenceAt(life, at).reason).toBe(holds ? 'Fair' : usual);
  });
  fc.assert(property, { numRuns: 300 });
});
