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

export const memoryParts: Part[] = [subjects, factsOfUser];
