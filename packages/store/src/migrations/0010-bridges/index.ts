import type { Change, Migration } from '../migration.ts';

const tables: Change = {
  name: 'leases_and_external_ids',
  change: `create table leases (
      persona_key text collate "C" not null references personas on delete cascade,
      name text collate "C" not null,
      holder text not null,
      expires_at bigint not null,
      waiters jsonb not null,
      primary key (persona_key, name)
    ) with (fillfactor = 50);

    create table external_ids (
      message_id text collate "C" not null references messages on delete cascade,
      external_id text collate "C" not null,
      conversation_id text collate "C" not null,
      place integer not null, -- its order among the message's ids
      primary key (message_id, external_id)
    );
    create index external_ids_of_conversation on external_ids (conversation_id, external_id)`,
};

/** Adds leases, the ids that chat platforms give messages, and finding rooms by the start of their id. */
export const bridges: Migration = {
  // Older code would leave external ids out of its exports.
  oldestCode: 10,
  parts: [tables, { name: 'rooms_by_id_prefix', indexOn: 'rooms (id collate "C")' }],
};
