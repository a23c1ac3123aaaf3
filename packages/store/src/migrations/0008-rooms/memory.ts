import type { Change, Index, Part } from '../migration.ts';

const subjects: Change = {
  name: 'fact_subjects',
  change: 'alter table fact_index add column user_id text, add column persona_id text',
};

// The user comes first, so that erasure finds a user's facts in every room.
const factsOfUser: Index = {
  name: 'room_facts_of_user',
  indexOn: 'fact_index (user_id, space, ordinal) where user_id is not null',
};

// A turn reads a room's newest facts on its world and its personas, and must not walk through those of its users.
const factsOfWorld: Index = {
  name: 'room_facts_of_world',
  indexOn: "fact_index (space, ordinal) where user_id is null and starts_with(space, 'room_')",
};

const usersByName: Index = {
  name: 'room_users_by_name',
  indexOn: `user_participants ((conversation_id || ' ' || lower(split_part(name, ' ', 1))))
    where starts_with(conversation_id || '', 'room_')`,
};

const roomsByCollection: Index = { name: 'rooms_by_collection', indexOn: 'rooms using gin (collections)' };

export const memoryParts: Part[] = [subjects, factsOfUser, factsOfWorld, usersByName, roomsByCollection];
