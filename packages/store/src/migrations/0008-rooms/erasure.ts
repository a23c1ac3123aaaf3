import type { Part } from '../migration.ts';

/** These indexes find what refers to a user or to their lines, so that an erasure need not read a room's whole transcript. */
export const erasureParts: Part[] = [
  { name: 'room_replies', indexOn: 'messages (reply_to) where reply_to is not null' },
  { name: 'room_lines_to_users', indexOn: "messages using gin (to_users) where to_users <> '{}'" },
  { name: 'relays_of_user', indexOn: 'cues (user_id, seat_id) where hop > 0' },
];
