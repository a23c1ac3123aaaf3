import { expect, test } from 'vitest';
import { attempt, trialsFor } from './rules.ts';

const TRIALS = trialsFor(17, 12);

test.each(TRIALS)(
  '$rule: $input is read or refused by name, at the limit and at a tenth',
  async ({ limit, prepare }) => {
    for (const size of [Math.floor(limit / 10), limit]) await expect(attempt(prepare(size))).resolves.toBeUndefined();
  },
);
