import type { Change, Part } from '../migration.ts';

const tables: Change = {
  name: 'trigger_tables',
  change: `alter table user_participants add column opt_outs integer not null default 0;

    create table triggers (
      id text collate "C" primary key,
      owner text collate "C" not null, -- conversation_id if there is one, or else persona_key
      conversation_id text collate "C" references conversations on delete cascade, -- a direct chat, or a room's key
      persona_key text collate "C" references personas on delete cascade, -- null in a room
      call_id text collate "C" references action_calls on delete cascade, -- for a reminder that repeats
      client_id text,
      request_digest text,
      cron text,
      at bigint,
      after_silence_seconds integer,
      timezone text not null,
      text text,
      instruction text,
      story text,
      digest jsonb,
      speaker text,
      if_busy text not null,
      max_late_seconds integer not null,
      paused boolean not null,
      consent jsonb,
      timed_at bigint not null,
      due_from bigint,
      last jsonb,
      created_at bigint not null
    );
    create index triggers_of_chat on triggers (conversation_id, id);
    create index triggers_of_persona on triggers (persona_key, id);
    create index triggers_of_call on triggers (call_id) where call_id is not null;
    create unique index triggers_by_client_id on triggers (owner, client_id);
    create index triggers_on_personas on triggers (timezone) where conversation_id is null;
    create index ended_triggers on triggers (at) where at is not null and due_from is null and not paused;
    create index silence_triggers on triggers (owner) where after_silence_seconds is not null and not paused;

    create table trigger_chats (
      trigger_id text collate "C" not null references triggers on delete cascade,
      conversation_id text collate "C" not null references conversations on delete cascade,
      pending_at bigint,
      slot_at bigint,
      fired_wall bigint,
      last jsonb,
      primary key (trigger_id, conversation_id)
    );
    create index trigger_chats_of_chat on trigger_chats (conversation_id)`,
};

export const triggerParts: Part[] = [
  tables,
  // `|| ''` keeps a turn's look-up by persona and user off this index, where it would read all the persona's chats.
  { name: 'chats_of_persona', indexOn: "conversations ((persona_key || ''), id) where user_id || '' is not null" },
  { name: 'zones_of_users', indexOn: 'users (timezone) where timezone is not null' },
];
