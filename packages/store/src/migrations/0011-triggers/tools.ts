import type { Part } from '../migration.ts';

export const toolParts: Part[] = [
  {
    name: 'tool_servers',
    change: `create table tool_servers (
        id text collate "C" primary key,
        url text not null,
        headers jsonb not null,
        created_at bigint not null
      );
      alter table actions
        add column tool_server_id text collate "C" references tool_servers,
        add column tool_name text,
        add column safe_to_repeat boolean`,
  },
  // The column is set just before a call that may not be repeated is sent. Its answer is lost if none has come by then.
  { name: 'calls_answer_by', change: 'alter table action_calls add column answer_by bigint' },
  { name: 'actions_by_tool_server', indexOn: 'actions (tool_server_id) where tool_server_id is not null' },
];
