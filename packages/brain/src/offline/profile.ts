import type { RoughBlock } from '../blocks.ts';
import { sentencesOf } from './sentences.ts';

const day = (...rows: [string, string, string, string][]): RoughBlock[] =>
  rows.map(([start, end, activity, title]) => ({ start, end, activity, title }));

const DAY_OFF = day(
  ['09:00', '09:40', 'meal', 'a slow breakfast'],
  ['11:00', '12:30', 'errand', 'errands'],
  ['15:00', '18:00', 'social', 'time with friends'],
  ['19:30', '20:20', 'meal', 'dinner'],
  ['23:30', '08:00', 'sleep', 'sleep'],
);

function workday(seed: string): RoughBlock[] {
  const studies = /\b(student|pupil|undergrad\w*|studies|studying)\b/i.test(seed);
  const works = /\b(works?|working|job|employed)\b/i.test(seed) && !/\b(retired|unemployed)\b/i.test(seed);
  if (!studies && !works) return DAY_OFF;
  const [activity, title] = studies ? ['study', 'classes'] : ['work', 'work'];
  return day(
    ['07:10', '07:40', 'meal', 'breakfast'],
    ['09:00', '12:30', activity, title],
    ['12:30', '13:30', 'meal', 'lunch'],
    ['13:30', '17:30', activity, title],
    ['19:00', '19:50', 'meal', 'dinner'],
    ['23:00', '07:00', 'sleep', 'sleep'],
  );
}

/** Each sentence of the seed is a fact, and its words pick one of three stock days. */
export function offlineProfile({ seed }: { seed: string }): {
  biography: string;
  facts: { text: string; topics: string[] }[];
  workday: RoughBlock[];
  dayOff: RoughBlock[];
} {
  return {
    biography: seed,
    facts: sentencesOf(seed).map((text) => ({ text, topics: [] })),
    workday: workday(seed),
    dayOff: DAY_OFF,
  };
}
