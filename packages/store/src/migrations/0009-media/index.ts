import type { Migration } from '../migration.ts';
import { editParts } from './edits.ts';
import { fileParts } from './files.ts';
import { reactionParts } from './reactions.ts';
import { sendingParts } from './sending.ts';

/** Adds files, a persona's media, edits, reactions and what each user has read. */
export const media: Migration = {
  // Older code would erase a user and leave their files.
  oldestCode: 9,
  parts: [...fileParts, ...sendingParts, ...editParts, ...reactionParts],
};
