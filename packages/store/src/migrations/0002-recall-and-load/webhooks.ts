import type { Part } from '../migration.ts';

export const WEBHOOKS: Part[] = [
  {
    // An endpoint that is failing at the upgrade starts its five days anew, since nothing says how many were downtime.
    name: 'failing_time',
    change: `alter table endpoints
      add column failed_ms bigint not null default 0, add column counted_at bigint, add column resumed_at bigint`,
  },
  // An event enters this index when it is numbered, which is in batches and outside its turn. The conditions are worded
  // unlike those of other indexes, so that each query has only one index to take, whatever the statistics say.
  { name: 'numbered_events_of_persona', indexOn: 'events (persona_key, position) where coalesce(position, 0) > 0' },
  { name: 'safety_flags_of_persona', indexOn: "events (persona_key, (-ordinal)) where type || '' = 'safety.flagged'" },
  { name: 'deliveries_by_status', indexOn: "deliveries ((endpoint_id || '.' || status), (ordinal + 0))" },
  { name: 'drop_deliveries_of_endpoint', change: 'drop index deliveries_of_endpoint' },
];
