import { HOUR, type Instant, type StoryDefinition } from '@kith/contracts';
import { listColumns } from './database/columns.ts';
import type { Sql } from './database/database.ts';
import { pruneWhere } from './retention.ts';

/** One saved version of a story. It never changes, and outlives its story for as long as a run has it. */
export interface StoryRow {
  key: string;
  storyId: string;
  version: number;
  title: string | null;
  beatCount: number;
  definition: StoryDefinition;
  createdAt: Instant;
}

const STORY = listColumns<StoryRow>({
  key: 'text',
  storyId: 'text',
  version: 'int',
  title: 'text',
  beatCount: 'int',
  definition: 'json',
  createdAt: 'bigint',
});

/** Orders the changes of one story, also of one that does not exist yet. */
export async function lockStory(sql: Sql, id: string): Promise<void> {
  await sql.query("select pg_advisory_xact_lock(hashtextextended('story ' || $1, 0))", [id]);
}

export async function findStory(sql: Sql, id: string): Promise<StoryRow | undefined> {
  return (
    await sql.query<StoryRow>('select * from story_versions where story_id = $1 and retired_at is null', [id])
  )[0];
}

export async function definitionOfVersion(sql: Sql, key: string): Promise<StoryDefinition | undefined> {
  return (await sql.query<StoryRow>('select definition from story_versions where key = $1', [key]))[0]?.definition;
}

export function listStories(sql: Sql, afterId: string, limit: number): Promise<Omit<StoryRow, 'definition'>[]> {
  return sql.query(
    `select key, story_id, version, title, beat_count, created_at from story_versions
     where story_id > $1 and retired_at is null order by story_id limit $2`,
    [afterId, limit],
  );
}

export async function insertStory(sql: Sql, row: StoryRow): Promise<void> {
  await sql.query(`insert into story_versions (${STORY.names}) values (${STORY.parameters(1)})`, STORY.valuesOf(row));
}

/** Takes a story's current version out of use, and tells whether there was one. */
export async function retireStory(sql: Sql, id: string, now: Instant): Promise<boolean> {
  const text = 'update story_versions set retired_at = $2 where story_id = $1 and retired_at is null returning 1';
  return (await sql.query(text, [id, now])).length > 0;
}

/** Deletes retired versions that no run has. Each is kept for an hour, since a run that is starting may have read it. */
export function pruneStoryVersions(sql: Sql, now: Instant): Promise<number> {
  const isUnused = 'retired_at < $1 and not exists (select from story_runs where version_key = key)';
  return pruneWhere(sql, 'story_versions', isUnused, now - HOUR);
}
