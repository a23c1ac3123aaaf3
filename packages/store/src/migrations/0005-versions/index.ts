import { foldName } from '@kith/core';
import type { Backfill, Change, Index, Migration } from '../migration.ts';

const personaColumns: Change = {
  name: 'persona_versions',
  change: `alter table personas add column version integer not null default 1,
    add column search_text text collate "C" not null default ''`,
};

const searchTexts: Backfill = {
  name: 'persona_search_texts',
  async backfill(tx, after) {
    const rows = await tx.query<{ key: string; text: string }>(
      "select key, display_name || ' ' || id as text from personas where key > $1 order by key limit 500",
      [after],
    );
    await tx.query(
      `update personas set search_text = ($2::text[])[array_position($1::text[], key)] where key = any($1::text[])`,
      [rows.map(({ key }) => key), rows.map(({ text }) => foldName(text))],
    );
    return rows.at(-1)?.key;
  },
};

const overrideClientIds: Change = {
  name: 'override_client_ids',
  change: 'alter table overrides add column client_id text, add column digest text',
};

const orderTimes: Change = { name: 'order_times', change: 'alter table plan_orders add column ordered_at bigint' };

const stepDetails: Change = { name: 'step_details', change: 'alter table steps add column detail text' };

const taskOutcomes: Index = {
  name: 'task_outcomes',
  indexOn: `events ((coalesce(conversation_id, persona_key)), (-ordinal))
    where type || '' in ('schedule.planned', 'schedule.failed', 'memory.consolidated', 'memory.failed')`,
};

/** Adds a persona's version and its folded name, client ids for overrides, and what a list of tasks reads. */
export const versions: Migration = {
  // Older code would change a persona without raising its version or folding its name.
  oldestCode: 5,
  parts: [personaColumns, searchTexts, overrideClientIds, orderTimes, stepDetails, taskOutcomes],
};
