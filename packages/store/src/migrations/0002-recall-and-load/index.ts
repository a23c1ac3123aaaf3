import type { Migration } from '../migration.ts';

export const recallAndLoad: Migration = {
  // The code of schema 1 refuses any newer schema.
  oldestCode: 2,
  parts: [
    // Each part is a file in this folder. `migration.ts` describes the three kinds.
  ],
};
