import type { DueStep, Instant, NewStoryRun, RunFailure, RunStatus, Visibility } from '@kith/contracts';
import type { BeatProgress, Waiver } from '@kith/core';
import { listColumns } from './database/columns.ts';
import { Conditions } from './database/conditions.ts';
import type { Sql } from './database/database.ts';
import { pruneWhere } from './retention.ts';
import { onlyInVisibleRooms } from './seat-rooms.ts';
import { transcriptIn } from './seats.ts';
import { STEP_COLUMNS } from './steps.ts';

export interface RunRow {
  id: string;
  /** A direct chat's id, or a room's key. */
  conversationId: string;
  storyId: string;
  versionKey: string;
  version: number;
  status: RunStatus;
  failure: RunFailure | null;
  consent: NonNullable<NewStoryRun['consent']> | null;
  waiver: Waiver | null;
  clientId: string | null;
  /** In the order of the story's beats. */
  beats: BeatProgress[];
  createdAt: Instant;
  endedAt: Instant | null;
}

const RUN = listColumns<RunRow>({
  id: 'text',
  conversationId: 'text',
  storyId: 'text',
  versionKey: 'text',
  version: 'int',
  status: 'text',
  failure: 'json',
  consent: 'json',
  waiver: 'json',
  clientId: 'text',
  beats: 'json',
  createdAt: 'bigint',
  endedAt: 'bigint',
});

export async function saveRun(sql: Sql, run: RunRow): Promise<void> {
  await sql.query(
    `insert into story_runs (${RUN.names}) values (${RUN.parameters(1)}) on conflict (id) do update
     set status = excluded.status, failure = excluded.failure, beats = excluded.beats, ended_at = excluded.ended_at`,
    RUN.valuesOf(run),
  );
}

export interface ListedRun extends RunRow {
  roomId: string | null;
}

export interface RunFilter extends Visibility {
  id?: string | undefined;
  storyId?: string | undefined;
  status?: RunStatus | undefined;
  /** A direct chat's id, or a room's key. */
  conversationId?: string | undefined;
  clientId?: string | undefined;
}

/** Lists runs, newest first. */
export function listRuns(sql: Sql, filter: RunFilter, beforeId: string, limit: number): Promise<ListedRun[]> {
  const where = new Conditions([beforeId, limit])
    .add('r.id = ?', filter.id)
    .add('r.story_id = ?', filter.storyId)
    .add('r.status = ?', filter.status)
    .add('r.client_id = ?', filter.clientId)
    .add('r.conversation_id = ?', filter.conversationId)
    .add('r.conversation_id = (select key from rooms where id = ?)', filter.roomId)
    .add('(ro.key is not null or p.id = any(?))', filter.personaIds);
  onlyInVisibleRooms(where, filter);
  return sql.query(
    `select r.*, ro.id as room_id from story_runs r join conversations c on c.id = r.conversation_id
       left join personas p on p.key = c.persona_key left join rooms ro on ro.key = c.id
     where r.id < $1 and ${where} order by r.id desc limit $2`,
    where.values,
  );
}

export async function findRun(sql: Sql, id: string): Promise<ListedRun | undefined> {
  return (await listRuns(sql, { id }, '~', 1))[0];
}

/** Makes the steps of a chat's runs due. One that is due already keeps its revision, or a busy chat would void its jobs. */
export function wakeRuns(sql: Sql, conversationId: string, now: Instant): Promise<DueStep[]> {
  return sql.query(
    `update steps set revision = nextval('revisions'), due_at = $2
     where subject > ($1 || '.') collate "C" and subject < ($1 || '/') collate "C" and kind || '' = 'story'
       and (due_at is null or due_at > $2) returning ${STEP_COLUMNS}`,
    [conversationId, now],
  );
}

/** Makes the runs in a persona's chats and rooms due. The sweep queues them. */
export async function wakeRunsOfPersona(sql: Sql, personaKey: string, now: Instant): Promise<void> {
  await sql.query(
    `update steps set revision = nextval('revisions'), due_at = $2
     where kind = 'story' and (due_at is null or due_at > $2) and subject = any(array(
       select r.conversation_id || '.' || r.id from conversations c
         join story_runs r on r.conversation_id = ${transcriptIn('c.id')} where c.persona_key = $1 and r.ended_at is null))`,
    [personaKey, now],
  );
}

export function pruneRuns(sql: Sql, before: Instant): Promise<number> {
  return pruneWhere(sql, 'story_runs', 'ended_at < $1', before);
}
