import type { Change, Index, Part } from '../migration.ts';

const userOfCall: Change = { name: 'user_of_call', change: 'alter table action_calls add column user_id text' };

const callsOfUser: Index = { name: 'room_calls_of_user', indexOn: 'action_calls (user_id) where user_id is not null' };

export const turnParts: Part[] = [userOfCall, callsOfUser];
