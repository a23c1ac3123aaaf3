import type { Migration } from '../migration.ts';

/** Lets an endpoint take its events in batches. */
export const batches: Migration = {
  // Older code would send such an endpoint single events, and leave a bubble waiting behind a step that is gathering.
  oldestCode: 13,
  parts: [
    { name: 'batched_endpoints', change: 'alter table endpoints add column batched boolean not null default false' },
    // A `deliver` step is gathering while all that it has to send may wait for more.
    { name: 'gathering_steps', change: 'alter table steps add column gathering boolean not null default false' },
  ],
};
