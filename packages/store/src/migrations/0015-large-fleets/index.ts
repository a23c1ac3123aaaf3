import type { Migration, Part } from '../migration.ts';
import { usageParts } from './usage.ts';

const personaParts: Part[] = [
  {
    name: 'persona_counts',
    change: `create table persona_counts ( -- only the sum of its rows means something
        slot integer primary key,
        personas bigint not null
      ) with (fillfactor = 50);
      insert into persona_counts select 0, count(*) from personas having count(*) > 0`,
  },
  // An index takes no entry of more than 2,700 bytes, so the few longer names are only listed.
  { name: 'persona_names', indexOn: 'personas (key, search_text) where octet_length(search_text) <= 2000' },
  { name: 'long_persona_names', indexOn: 'personas (key) where octet_length(search_text) > 2000' },
  { name: 'paused_personas', indexOn: 'personas (key) where paused' },
  {
    // A search reads only an index, but for the pages of the table that have changed since its last vacuum.
    name: 'persona_vacuums',
    change: `alter table personas
      set (autovacuum_vacuum_scale_factor = 0.005, autovacuum_vacuum_insert_scale_factor = 0.02)`,
  },
];

/** Adds what keeps lists, counts and retention quick with a million personas. A direct chat's turn writes none of it. */
export const largeFleets: Migration = {
  // Older code would leave new personas out of their count, and usage out of its totals.
  oldestCode: 15,
  parts: [
    ...usageParts,
    ...personaParts,
    { name: 'rooms_by_activity', indexOn: 'conversations (last_activity_at, id) where persona_key is null' },
    { name: 'rooms_by_persona', indexOn: 'rooms using gin (persona_keys)' },
    { name: 'tokens_by_expiry', indexOn: 'tokens (expires_at)' },
  ],
};
