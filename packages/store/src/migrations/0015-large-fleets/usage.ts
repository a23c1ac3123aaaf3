import type { Backfill, Change, Part } from '../migration.ts';

const totalsTable: Change = {
  name: 'usage_totals',
  change: `create table usage_totals ( -- the sums of usage_days over all personas and users
      day text collate "C" not null,
      purpose text not null,
      model text not null,
      variant text not null,
      calls bigint not null,
      input_tokens bigint not null,
      cached_tokens bigint not null,
      output_tokens bigint not null,
      images bigint not null,
      cost double precision not null,
      primary key (day, purpose, model, variant)
    ) with (fillfactor = 50)`,
};

const totals: Backfill = {
  name: 'usage_total_rows',
  async backfill(tx, after) {
    const [summed] = await tx.query<{ day: string }>(
      `insert into usage_totals
       select day, purpose, model, variant, sum(calls), sum(input_tokens), sum(cached_tokens), sum(output_tokens), sum(images), sum(cost)
       from usage_days where day = (select min(day) from usage_days where day > $1) group by 1, 2, 3, 4 returning day`,
      [after],
    );
    return summed?.day;
  },
};

/** With the day first, retention finds old rows by the key. The new key is built first, which blocks no writes. */
const spendingKey: Part[] = [
  { name: 'spending_key', indexOn: 'spending (day, scope)', unique: true },
  {
    name: 'spending_by_day',
    change: `alter table spending drop constraint spending_pkey,
      add constraint spending_key primary key using index spending_key`,
  },
];

export const usageParts: Part[] = [
  totalsTable,
  totals,
  { name: 'usage_of_persona', indexOn: 'usage_days (persona_id, day)' },
  { name: 'usage_of_purpose', indexOn: "usage_days (purpose, day) where purpose <> 'conversation'" },
  { name: 'usage_of_variant', indexOn: "usage_days (variant, day) where variant <> ''" },
  ...spendingKey,
  { name: 'alerts_by_day', indexOn: 'budget_alerts (day)' },
];
