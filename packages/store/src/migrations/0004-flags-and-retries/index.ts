import type { Migration } from '../migration.ts';

/** Marks handled safety flags and hand-offs, and indexes the flags, hand-offs and failed turns that need an operator. */
export const flagsAndRetries: Migration = {
  // Older code would resume a conversation without ending its hand-off.
  oldestCode: 4,
  parts: [
    // The mark is part of the flag's event, so it is exported, erased and pruned with that event.
    { name: 'handled_flags', change: 'alter table events add column handled_at bigint, add column handled_by text' },
    { name: 'unhandled_flags', indexOn: "events (ordinal) where type = 'safety.flagged' and handled_at is null" },
    { name: 'handed_off', change: 'alter table conversations add column handed_off boolean not null default false' },
    { name: 'hand_offs', indexOn: 'conversations (id) where handed_off' },
    {
      name: 'retryable_turns',
      indexOn: 'conversations (failed_turn_id collate "C") where failed_turn_id is not null',
    },
  ],
};
