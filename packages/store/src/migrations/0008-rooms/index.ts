import type { Migration } from '../migration.ts';
import { accessParts } from './access.ts';
import { erasureParts } from './erasure.ts';
import { memoryParts } from './memory.ts';
import { tableParts } from './tables.ts';
import { sleepOutcomes } from './tasks.ts';
import { turnParts } from './turns.ts';

/** Adds rooms, and who wrote each of their lines. */
export const rooms: Migration = {
  // Older code would take a seat's steps for a direct chat's, and would leave an erased user's lines in rooms.
  oldestCode: 8,
  parts: [...tableParts, ...turnParts, ...memoryParts, ...accessParts, ...erasureParts, sleepOutcomes],
};
