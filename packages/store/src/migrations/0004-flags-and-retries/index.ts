import type { Migration } from '../migration.ts';

/** Lets an operator mark a safety flag as handled, and indexes the flags and the failed turns that still need one. */
export const flagsAndRetries: Migration = {
  oldestCode: 3,
  parts: [
    // The mark is part of the flag's event, so it is exported, erased and pruned with that event.
    { name: 'handled_flags', change: 'alter table events add column handled_at bigint, add column handled_by text' },
    { name: 'unhandled_flags', indexOn: "events (ordinal) where type = 'safety.flagged' and handled_at is null" },
    {
      name: 'retryable_turns',
      indexOn: 'conversations (failed_turn_id collate "C") where failed_turn_id is not null',
    },
  ],
};
