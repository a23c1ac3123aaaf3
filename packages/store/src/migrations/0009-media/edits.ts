import type { Change, Part } from '../migration.ts';

const columns: Change = {
  name: 'edited_messages',
  change: `alter table messages add column edited_at bigint, add column deleted_at bigint,
      add column edited_seq bigint, -- its place in the conversation's order since its last edit
      add column reread_seq bigint, -- the place at which sleep reads it again
      add column was_settled boolean not null default false;
    alter table cues add column was_settled boolean not null default false`,
};

export const editParts: Part[] = [
  columns,
  { name: 'messages_by_edit', indexOn: 'messages (conversation_id, edited_seq) where edited_seq is not null' },
  { name: 'messages_to_reread', indexOn: 'messages (conversation_id, reread_seq) where reread_seq is not null' },
  { name: 'turns_by_end', indexOn: "turns ((conversation_id || ''), ended_at) where ended_at is not null" },
  {
    name: 'changes_of_message',
    indexOn: `events ((data->>'messageId'))
      where type in ('message.edited', 'message.perceived', 'message.reacted',
        'room.message.edited', 'room.message.perceived', 'room.message.reacted')`,
  },
];
