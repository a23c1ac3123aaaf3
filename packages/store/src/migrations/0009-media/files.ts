import type { Change, Part } from '../migration.ts';

const tables: Change = {
  name: 'file_tables',
  change: `create table files (
      id text collate "C" primary key,
      state text not null,
      location text not null,
      media_type text not null,
      size integer not null,
      name text,
      user_id text,
      uploader text,
      created_at bigint not null
    );
    create index files_of_user on files (user_id, id) where user_id is not null;

    create table file_parts (
      file_id text collate "C" not null references files on delete cascade,
      start integer not null,
      bytes bytea not null,
      primary key (file_id, start)
    );
    -- Most media are compressed already.
    alter table file_parts alter bytes set storage external;

    create table file_uses (
      file_id text collate "C" not null references files on delete cascade,
      message_id text collate "C" references messages on delete cascade,
      persona_key text collate "C" references personas on delete cascade,
      check (num_nonnulls(message_id, persona_key) = 1)
    );
    create index uses_of_file on file_uses (file_id);
    create unique index files_of_message on file_uses (message_id, file_id) where message_id is not null;
    create unique index files_of_persona on file_uses (persona_key, file_id) where persona_key is not null`,
};

/**
 * Orders a file's deletion when its last use goes. Messages are deleted in many ways, most of them by a foreign key, and
 * a trigger sees them all. It locks the file before it looks, so that two last uses cannot each see the other.
 */
const lastUse: Change = {
  name: 'discard_after_last_use',
  change: `create function kith_discard_if_unused() returns trigger language plpgsql as $$
    begin
      perform from files where id = old.file_id for no key update;
      update files set state = 'deleted', name = null, user_id = null, uploader = null
      where id = old.file_id and state = 'ready' and not exists (select from file_uses where file_id = old.file_id);
      if found then
        insert into steps (kind, subject, due_at, lane)
        values ('discard', old.file_id, (extract(epoch from now()) * 1000)::bigint, 'background')
        on conflict (subject, kind) do update set revision = excluded.revision, due_at = excluded.due_at;
      end if;
      return null;
    end $$;
    create trigger discard_if_unused after delete on file_uses for each row execute function kith_discard_if_unused()`,
};

export const fileParts: Part[] = [tables, lastUse];
