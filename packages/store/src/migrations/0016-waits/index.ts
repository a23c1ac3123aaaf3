import type { Backfill, Migration } from '../migration.ts';

/** Postgres reads no field of JSON that has a null character or half a surrogate pair, so each escape becomes a space. */
const PROGRESS = String.raw`regexp_replace(t.progress::text, '\\u[0-9a-f]{4}', '\\u0020', 'g')::jsonb`;

/** Version 1 of `turns.progress` calls `overBudgetUntil` `withheldUntil`. */
const waitBases: Backfill = {
  name: 'wait_bases',
  async backfill(tx, after) {
    const [batch] = await tx.query<{ lastId: string | null }>(
      `with filled as (
         update turns t set wait_basis = (
           select jsonb_strip_nulls(jsonb_build_object(
             'personaKey', (select persona_key from conversations where id = t.conversation_id),
             'stageSince', p->'stageSince', 'notBefore', p->'notBefore', 'filesUntil', p->'filesUntil',
             'overBudgetUntil', coalesce(p->'overBudgetUntil', p->'withheldUntil'),
             'modelFailingSince', p->'modelFailingSince', 'awaits', p->'awaits', 'handedOff', nullif(p->'handedOff', 'false'))
             || case when t.state <> 'waiting' then '{}' else jsonb_build_object(
               'readyAt', p->'readyAt', 'mode', p->'timedFor'->'mode', 'backAt', p->'timedFor'->'backAt') end)
           from (select ${PROGRESS} as p offset 0) stored)
         where id = any(array(select id from turns where ended_at is null and id > $1 order by id limit 500)) returning id)
       select max(id) as last_id from filled`,
      [after],
    );
    return batch?.lastId ?? undefined;
  },
};

/** Lets the open turns be counted and listed by their waits, without parsing their progress or reading their conversations. */
export const waits: Migration = {
  // Older code would save a turn and leave its `wait_basis` as it was.
  oldestCode: 16,
  parts: [
    { name: 'wait_basis', change: 'alter table turns add column wait_basis jsonb' },
    waitBases,
    { name: 'paused_conversations', indexOn: 'conversations (id) where paused' },
  ],
};
