import type { Part } from '../migration.ts';

export const reactionParts: Part[] = [
  {
    name: 'reactions',
    change: `create table reactions (
        message_id text collate "C" not null references messages on delete cascade,
        author text not null,
        reactor_id text not null, -- the id of a user or of a persona, as author says
        conversation_id text collate "C" not null,
        emoji text not null,
        seq bigint not null,
        at bigint not null,
        primary key (message_id, author, reactor_id)
      );
      create index reactions_in_order on reactions (conversation_id, seq);
      create index reactions_of_user on reactions (reactor_id, conversation_id) where author = 'user';
      alter table messages add column reaction_summary jsonb;
      alter table user_participants add column reaction_minute integer not null default 0,
        add column reaction_count integer not null default 0`,
  },
  {
    // The messages that are stored already get false, so every chat starts with nothing unread and no row is rewritten.
    name: 'read_marks',
    change: `alter table messages add column counts_as_unread boolean not null default false;
      alter table user_participants add column read_seq bigint not null default 0`,
  },
  { name: 'messages_to_read', indexOn: 'messages (conversation_id, seq) where counts_as_unread' },
];
