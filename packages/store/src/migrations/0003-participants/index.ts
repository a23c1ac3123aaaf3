import type { Backfill, Change, Migration } from '../migration.ts';

const tables: Change = {
  name: 'participants',
  change: `
create table user_participants (
  conversation_id text collate "C" not null references conversations on delete cascade,
  user_id text not null,
  name text,
  last_inbound_at bigint,
  disclosed_at bigint,
  minute integer not null default 0,
  minute_count integer not null default 0,
  streak integer not null default 0,
  openers boolean,
  primary key (conversation_id, user_id)
) with (fillfactor = 80);
create index participants_by_minute on user_participants (user_id, minute);

create table persona_participants (
  conversation_id text collate "C" not null references conversations on delete cascade,
  persona_key text collate "C" not null,
  last_reply_at bigint,
  opener_count jsonb not null default '{"unanswered": 0, "tries": 0, "triedAt": null, "day": null, "today": 0}',
  primary key (conversation_id, persona_key)
) with (fillfactor = 80)`,
};

/** The parts of a statement that copy the participants of the conversations in `batch`. */
const COPY = `their_users as (
    insert into user_participants
    select id, user_id, user_name, last_inbound_at, disclosed_at, minute, minute_count, streak, openers from batch),
  their_personas as (insert into persona_participants select id, persona_key, last_reply_at, opener_count from batch)`;

const rows: Backfill = {
  name: 'participant_rows',
  async backfill(tx, after) {
    const [last] = await tx.query<{ id: string }>(
      `with batch as (select * from conversations where id > $1 order by id limit 500), ${COPY}
       select id from batch order by id desc limit 1`,
      [after],
    );
    return last?.id;
  },
};

/** An older Kith that was left running may have made conversations behind the backfill, so those are copied first. */
const movedColumns: Change = {
  name: 'moved_columns',
  change: `
lock table conversations;
with batch as (select * from conversations where not exists (select from user_participants where conversation_id = id)), ${COPY}
select;
alter table conversations drop user_name, drop last_inbound_at, drop disclosed_at, drop minute, drop minute_count,
  drop streak, drop openers, drop last_reply_at, drop opener_count`,
};

const unreported: Change = { name: 'unreported', change: 'alter table action_calls rename owes to unreported' };

/** Moves what a conversation keeps about its user and its persona into rows of their own. */
export const participants: Migration = {
  // Older code reads the moved columns, and only version 1 of `turns.progress`.
  oldestCode: 3,
  parts: [tables, rows, movedColumns, unreported],
};
