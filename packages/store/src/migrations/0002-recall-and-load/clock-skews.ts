import type { Change } from '../migration.ts';

/** A row for each running process whose clock disagrees with the database's, so that `kith doctor` can name it. */
export const clockSkews: Change = {
  name: 'clock_skews',
  change: 'create table clock_skews (process text primary key, ahead_ms bigint not null, seen_at bigint not null)',
};
