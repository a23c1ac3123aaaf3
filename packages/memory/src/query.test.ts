import { expect, test } from 'vitest';
import { withoutNames } from './query.ts';

test.each([
  ["What is Will's dog called, Mina?", 'What is  dog called, ?'],
  ['Will, I will see Willow', ', I will see Willow'],
  ['Mina?', 'Mina?'],
])('a query that is embedded loses the two names: %s', (query, embedded) => {
  expect(withoutNames(query, { user: 'Will', persona: 'Mina Park' })).toBe(embedded);
});
