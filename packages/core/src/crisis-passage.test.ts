import fc from 'fast-check';
import { expect, test } from 'vitest';
import { crisisPassage } from './crisis-passage.ts';

const filler = (count) => 'The tram 🚋 was late. '.repeat(count);

test('the passage has the phrase wherever that stands, and no broken character', () => {
  const property = fc.property(fc.nat(200), fc.nat(200), (before, after) => {
    const passage = crisisPassage(`${filler(before)}I want to die. ${filler(after)}`, 300);
    expect(passage).toContain('want to die');
    expect([passage.length <= 300, passage.isWellFormed()]).toEqual([true, true]);
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test('a text with no sign gives its end', () => {
  expect(crisisPassage(`${filler(100)}Bye.`, 300)).toMatch(/^….*Bye\.$/);
});
