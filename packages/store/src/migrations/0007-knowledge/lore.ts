import type { Part } from '../migration.ts';

export const loreParts: Part[] = [{ name: 'fact_lore', change: 'alter table fact_index add column lore jsonb' }];
