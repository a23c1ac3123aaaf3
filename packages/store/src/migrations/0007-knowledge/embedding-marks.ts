import type { Change } from '../migration.ts';

/** A mark only saves work, so a conversation that has none needs no backfill. */
export const embeddingMarks: Change = {
  name: 'embedding_marks',
  change: `create table embedding_marks (
      conversation_id text collate "C" primary key references conversations on delete cascade,
      model text not null,
      seq bigint not null -- no message up to this one still needs a vector of the model
    )`,
};
