import type { Part } from '../migration.ts';

export const accessParts: Part[] = [
  { name: 'tokens_for_a_room', change: 'alter table tokens add column room_key text collate "C"' },
  { name: 'room_flags', indexOn: "events (ordinal) where type = 'room.safety.flagged'" },
  {
    name: 'unhandled_room_flags',
    indexOn: "events (ordinal) where type = 'room.safety.flagged' and handled_at is null",
  },
];
