import { expect, test } from 'vitest';
import { repairDay, repairRoutine, withUsualSleep } from './repair-day.ts';

const block = (start, end, activity) => ({ start, end, activity });

test.each([
  ['Sleeping', 'sleep'],
  ['commuting', 'commute'],
  ['job searching', 'job_search'],
  ['meals', 'meal'],
  ['workout', 'free'],
  ['restaurant', 'free'],
  ['florist', 'free'],
])('the activity %s is %s', (written, activity) => {
  expect(repairDay([block('10:00', '11:00', written)])).toMatchObject([{ activity }]);
});

test.each([
  [block('09:00', '17:00', 'work'), block('23:00', '07:00', 'sleep')],
  [block('05:00', '12:00', 'work'), block('21:00', '05:00', 'sleep')],
  [block('19:00', '07:00', 'work'), block('07:00', '15:00', 'sleep')],
])('a routine of only %j gets %j', (work, sleep) => {
  expect(repairRoutine([work])).toEqual(expect.arrayContaining([work, sleep]));
});

test('a routine with a sleep of its own, or with nothing, is left alone', () => {
  expect(repairRoutine([block('01:00', '05:00', 'sleep')])).toEqual([block('01:00', '05:00', 'sleep')]);
  expect(repairRoutine([])).toEqual([]);
});

test("a planned day without sleep gets the routine's, and one with sleep keeps its own", () => {
  const [work, usual, late] = [
    block('09:00', '17:00', 'work'),
    block('23:00', '07:00', 'sleep'),
    block('23:30', '09:00', 'sleeping'),
  ];
  expect(withUsualSleep([work], [work, usual])).toEqual([work, usual]);
  expect(withUsualSleep([work, block('23:00', '00:00', 'rest')], [usual])).toEqual([work, usual]);
  expect(withUsualSleep([work, late], [work, usual])).toEqual([work, late]);
});

test("a whole span in a block's start or end is read as that time", () => {
  const rough = [
    { start: '08:00-09:00', end: '09:00', activity: 'meal' },
    { start: '9 am – 5 pm', end: '9 am – 5 pm', activity: 'work' },
  ];
  expect(repairDay(rough)).toEqual([
    { start: '08:00', end: '09:00', activity: 'meal' },
    { start: '09:00', end: '17:00', activity: 'work' },
  ]);
});

test('a title loses the activity that a model copied into it, and keeps other brackets', () => {
  const titled = (title) => repairDay([{ ...block('08:00', '09:00', 'meal'), title }])[0].title;
  expect(['Lunch (meal) (meal)', 'Lunch (late)'].map(titled)).toEqual(['Lunch', 'Lunch (late)']);
});
