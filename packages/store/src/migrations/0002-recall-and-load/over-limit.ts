import type { Change } from '../migration.ts';

/** The root key has no row in `api_keys`, though its tokens have a limit, so the count is not a column there. */
export const overLimit: Change = {
  name: 'crises_over_limit',
  change: `
create table crises_over_limit (
  key_id text collate "C" primary key,
  minute integer not null,
  minute_count integer not null
)`,
};
