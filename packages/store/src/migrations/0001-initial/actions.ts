export const ACTIONS = `
create table actions (
  persona_key text collate "C" not null references personas on delete cascade,
  name text collate "C" not null,
  id text not null, -- outlives a change, but not a deletion
  description text, -- null for a built-in action's own
  parameters json,
  url text, -- null for a built-in action
  approval text not null,
  expiry_seconds integer not null,
  timeout_seconds integer not null,
  secret text,
  old_secret text,
  old_secret_until bigint,
  primary key (persona_key, name)
);

-- No foreign key to turns: a call may wait for longer than its turn is kept.
create table action_calls (
  id text collate "C" primary key,
  conversation_id text collate "C" not null references conversations on delete cascade,
  turn_id text collate "C" not null,
  trigger text not null,
  seq bigint not null, -- the conversation's, when it was made
  name text not null,
  action_id text,
  arguments json not null,
  metadata json not null,
  approval text not null,
  status text not null,
  result text,
  error text,
  attempts integer not null,
  decided_by text,
  decided_at bigint,
  expires_at bigint,
  created_at bigint not null,
  ended_at bigint,
  owes text,
  shown_until bigint not null, -- in prompts
  remind_at bigint,
  reminder_turn_id text collate "C"
);
create index calls_of_conversation on action_calls (conversation_id, shown_until);
create index calls_by_status on action_calls (status, id);
`;
