import type { Change, Part } from '../migration.ts';

// No row here has a foreign key to its trigger, since past digests outlive that.
const tables: Change = {
  name: 'digests',
  change: `create table digests (
      id text collate "C" primary key,
      conversation_id text collate "C" not null references conversations on delete cascade,
      trigger_id text collate "C" not null,
      status text not null,
      request jsonb not null,
      after_seq bigint not null,
      through_seq bigint not null,
      read_seq bigint not null, -- the text sums up the messages up to here
      from_at bigint not null,
      until_at bigint not null,
      text text,
      messages integer not null default 0,
      left_out integer not null default 0,
      failure jsonb,
      event_id text collate "C" -- of its latest digest.ready
    );
    create index digests_of_conversation on digests (conversation_id, id);
    create index pending_digests on digests (conversation_id) where status = 'pending';
    create index digests_by_end on digests (until_at);

    create table digest_marks ( -- where a trigger's next digest of a chat begins
      conversation_id text collate "C" not null references conversations on delete cascade,
      trigger_id text collate "C" not null,
      seq bigint not null,
      at bigint not null,
      primary key (conversation_id, trigger_id)
    );

    create table digest_recipients (
      token text collate "C" primary key, -- of the unsubscribe link
      conversation_id text collate "C" not null references conversations on delete cascade,
      address text not null, -- in lower case
      unsubscribed_at bigint,
      unique (conversation_id, address)
    );

    create table digest_mails (
      digest_id text collate "C" not null references digests on delete cascade,
      place integer not null,
      address text not null,
      status text not null default 'pending',
      attempts integer not null default 0,
      detail text,
      sent_at bigint,
      primary key (digest_id, place)
    )`,
};

export const digestParts: Part[] = [tables];
