import type { Part } from '../migration.ts';

export const storyParts: Part[] = [
  {
    name: 'stories',
    change: `create table story_versions (
        key text collate "C" primary key,
        story_id text collate "C" not null,
        version integer not null,
        title text,
        beat_count integer not null,
        definition json not null,
        created_at bigint not null,
        retired_at bigint -- when it was replaced, or its story was deleted
      );
      create unique index current_stories on story_versions (story_id) where retired_at is null;
      create index retired_stories on story_versions (retired_at) where retired_at is not null;

      create table story_runs (
        id text collate "C" primary key,
        conversation_id text collate "C" not null references conversations on delete cascade,
        story_id text collate "C" not null,
        version_key text collate "C" not null references story_versions,
        version integer not null,
        status text not null,
        failure json,
        consent json,
        waiver json,
        client_id text,
        beats json not null,
        created_at bigint not null,
        ended_at bigint
      );
      create index runs_of_conversation on story_runs (conversation_id, id);
      create index runs_of_story on story_runs (story_id, id);
      create index runs_of_version on story_runs (version_key);
      create index ended_runs on story_runs (ended_at) where ended_at is not null;

      alter table conversations add column open_runs integer not null default 0;
      alter table action_calls add column run_id text`,
  },
];
