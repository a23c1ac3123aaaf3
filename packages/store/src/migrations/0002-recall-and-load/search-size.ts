import type { Backfill, Change } from '../migration.ts';

export const searchSizeColumn: Change = {
  name: 'search_size',
  change: 'alter table conversations add column search_size bigint not null default 0',
};

export const searchSizes: Backfill = {
  name: 'search_sizes',
  async backfill(tx, after) {
    const [last] = await tx.query<{ id: string }>(
      `with sized as (
         update conversations c set search_size = (select coalesce(sum(cardinality(terms) + 20), 0) from messages where conversation_id = c.id)
         where id = any(array(select id from conversations where id > $1 order by id limit 100)) returning id)
       select id from sized order by id desc limit 1`,
      [after],
    );
    return last?.id;
  },
};
