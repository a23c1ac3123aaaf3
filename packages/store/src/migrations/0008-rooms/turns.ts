import type { Change, Index, Part } from '../migration.ts';

const userOfCall: Change = { name: 'user_of_call', change: 'alter table action_calls add column user_id text' };

const callsOfUser: Index = { name: 'room_calls_of_user', indexOn: 'action_calls (user_id) where user_id is not null' };

const refusals: Change = {
  name: 'refusals_in_rooms',
  change: `alter table cues add column refused boolean not null default false;
    alter table persona_participants add column refused_seq bigint not null default 0`,
};

const requests: Index = {
  name: 'requested_turns',
  indexOn: "turns (conversation_id) where ended_at is null and trigger = 'operator'",
};

export const turnParts: Part[] = [userOfCall, callsOfUser, refusals, requests];
