import type { Change, Migration } from '../migration.ts';

const tables: Change = {
  name: 'prompt_parts',
  change: `alter table traces add chain uuid, add part integer;

    create table prompt_parts (
      chain uuid not null,
      part integer not null,
      turn_id text collate "C" not null, -- whose trace added it
      content text not null, -- JSON, which Postgres need not check
      primary key (chain, part)
    );

    create table prompt_ends (
      seat_id text collate "C" primary key references conversations on delete cascade,
      chain uuid not null,
      part integer not null,
      sizes json not null,
      digest text not null
    ) with (fillfactor = 80);
    create index prompt_ends_by_chain on prompt_ends (chain);

    do $$ begin
      alter table prompt_parts alter content set compression lz4;
    exception when feature_not_supported then null;
    end $$`,
};

// Each statement of the function sees what committed before it. The first waits for a draft that is adding to a chain,
// and the second for another deleter, so the third knows every trace that still needs a part.
const dropUnusedParts: Change = {
  name: 'drop_unused_prompt_parts',
  change: `create function kith_drop_unused_prompt_parts() returns trigger language plpgsql set enable_seqscan = off as $$
    declare chains uuid[] := array(select distinct chain from deleted where chain is not null);
    begin
      if cardinality(chains) = 0 then return null; end if;
      delete from prompt_ends where chain = any(chains);
      perform from prompt_parts where chain = any(chains) and part = 1 order by chain for update;
      delete from prompt_parts where ctid = any(array(
        select unused.ctid from unnest(chains) touched, lateral (
          select ctid from prompt_parts where chain = touched and part > coalesce((
            select part from prompt_parts p where chain = touched
              and exists (select from traces where turn_id = p.turn_id and chain = p.chain and part = p.part offset 0)
            order by part desc limit 1), 0) offset 0) unused));
      return null;
    end $$;
    create trigger drop_unused_prompt_parts after delete on traces referencing old table as deleted
      for each statement execute function kith_drop_unused_prompt_parts()`,
};

/** Lets the traces of a chat share the start of their prompts. Traces from before it stay as they are. */
export const sharedPrompts: Migration = {
  // Older code would show only the end of a prompt, and not find a forgotten text in its start.
  oldestCode: 12,
  parts: [tables, dropUnusedParts],
};
