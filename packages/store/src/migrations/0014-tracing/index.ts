import type { Migration } from '../migration.ts';

/** Lets a step and a delivery name the span that caused them. Both columns stay null while tracing is off. */
export const tracing: Migration = {
  // Older code has prepared a statement over all the columns of `deliveries`, which a new column makes fail.
  oldestCode: 14,
  parts: [
    {
      name: 'trace_contexts',
      change: 'alter table steps add column trace_context text; alter table deliveries add column trace_context text',
    },
  ],
};
