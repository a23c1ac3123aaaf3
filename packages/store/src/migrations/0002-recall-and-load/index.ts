import type { Migration } from '../migration.ts';
import { clockSkews } from './clock-skews.ts';
import { imageParts } from './image-parts.ts';
import { overLimit } from './over-limit.ts';
import { searchSizeColumn, searchSizes } from './search-size.ts';
import { sleepFailures } from './sleep-failures.ts';
import { factTerms, messageTerms } from './terms.ts';
import { WEBHOOKS } from './webhooks.ts';

export const recallAndLoad: Migration = {
  // The code of schema 1 refuses any newer schema.
  oldestCode: 2,
  parts: [
    // Each part is a file in this folder. `migration.ts` describes the three kinds.
    messageTerms,
    factTerms,
    searchSizeColumn,
    searchSizes,
    sleepFailures,
    ...WEBHOOKS,
    overLimit,
    clockSkews,
    imageParts,
  ],
};
