import type { Change, Index, Part } from '../migration.ts';

const tables: Change = {
  name: 'room_tables',
  change: `alter table conversations alter persona_key drop not null, alter user_id drop not null;
    alter table personas add column in_rooms jsonb not null default '{}';
    alter table user_participants add column admitted boolean not null default false,
      add column minor boolean not null default false;
    alter table messages add column user_id text, add column persona_id text, add column speaker_name text,
      add column reply_to text collate "C", add column to_personas text[], add column to_users text[];

    create table rooms (
      key text collate "C" primary key references conversations on delete cascade,
      id text not null unique,
      name text,
      persona_keys text[] collate "C" not null,
      respond text not null,
      relay_depth integer not null,
      replies_per_minute integer not null,
      collections text[] not null,
      line text[] not null default '{}',
      reply_times jsonb not null default '[]',
      relayed jsonb not null default '{}'
    ) with (fillfactor = 70);

    create table cues (
      seat_id text collate "C" not null references conversations on delete cascade,
      message_id text collate "C" not null references messages on delete cascade,
      turn_id text collate "C" not null references turns on delete cascade deferrable initially deferred,
      seq bigint not null,
      user_id text,
      hop integer not null,
      read_at bigint,
      settled boolean not null default false,
      primary key (seat_id, message_id)
    );
    create index unsettled_cues on cues (seat_id, seq) where not settled;
    create index cues_of_turn on cues (turn_id, seq);
    create index cues_of_message on cues (message_id)`,
};

const linesOfUser: Index = {
  name: 'room_lines_of_user',
  indexOn: 'messages (user_id, conversation_id, seq) where user_id is not null',
};

const minors: Index = {
  name: 'minors_in_rooms',
  indexOn: "user_participants ((conversation_id || '')) where minor and admitted",
};

// Each of a room's writers has client ids of their own. A direct chat's messages name no writer.
const clientIds: Index = {
  name: 'messages_by_writers_client_id',
  indexOn: `messages (conversation_id, client_id, (coalesce(user_id, '')), (coalesce(persona_id, '')))
    where client_id is not null`,
  unique: true,
};

const sharedClientIds: Change = { name: 'drop_messages_by_client_id', change: 'drop index messages_by_client_id' };

export const tableParts: Part[] = [tables, linesOfUser, minors, clientIds, sharedClientIds];
