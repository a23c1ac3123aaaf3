import type { Part } from '../migration.ts';

export const accessParts: Part[] = [
  { name: 'tokens_for_a_room', change: 'alter table tokens add column room_key text collate "C"' },
  {
    name: 'helplines_in_rooms',
    change: 'alter table user_participants add column flagged_seq bigint not null default 0',
  },
  {
    name: 'untold_in_rooms',
    indexOn: "user_participants ((conversation_id || '')) where admitted and disclosed_at is null",
  },
  { name: 'room_flags', indexOn: "events (ordinal) where type = 'room.safety.flagged'" },
  {
    name: 'unhandled_room_flags',
    indexOn: "events (ordinal) where type = 'room.safety.flagged' and handled_at is null",
  },
];
