import type { Change } from '../migration.ts';

export const sleepFailures: Change = {
  name: 'sleep_failures',
  change: 'alter table conversations add column sleep_failures integer not null default 0',
};
