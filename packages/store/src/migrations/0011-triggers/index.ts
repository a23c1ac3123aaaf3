import type { Migration } from '../migration.ts';
import { calendarParts } from './calendars.ts';
import { digestParts } from './digests.ts';
import { storyParts } from './stories.ts';
import { toolParts } from './tools.ts';
import { triggerParts } from './triggers.ts';

/** Adds stories, triggers, digests, tool servers and calendars. */
export const triggers: Migration = {
  // Older code would erase a user and leave their calendar.
  oldestCode: 11,
  parts: [...storyParts, ...triggerParts, ...digestParts, ...toolParts, ...calendarParts],
};
