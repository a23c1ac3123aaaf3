import type { Part } from '../migration.ts';

export const loreParts: Part[] = [
  {
    name: 'fact_lore',
    change: `alter table fact_index add column lore jsonb;

    create table fact_keys (
      space text collate "C" not null,
      term integer not null,
      fact_id text not null references fact_index on delete cascade,
      primary key (space, term, fact_id)
    );
    create index keys_of_fact on fact_keys (fact_id)`,
  },
  // A turn reads a space's newest and oldest plain facts, and must not walk through its lore to reach them.
  { name: 'plain_facts', indexOn: 'fact_index (space, ordinal) where lore is null' },
];
