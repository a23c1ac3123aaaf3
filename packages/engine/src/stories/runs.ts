import {
  type Beat,
  found,
  iso,
  type Page,
  type Result,
  type RunBeat,
  type StoryRun,
  type StoryRunQuery,
  type StoryRunSummary,
  type Visibility,
} from '@kith/contracts';
import { type BeatProgress, beatsBefore, hasBeatEnded, kindOfBeat } from '@kith/core';
import * as store from '@kith/store';
import { withConversation } from '../conversation/lock.ts';
import type { Engine } from '../engine.ts';
import { ID_CURSOR, readCursor, toPage } from '../paging.ts';
import { endRun } from './end.ts';

function toSummary(run: store.ListedRun): StoryRunSummary {
  const { id, storyId, version, roomId, status, failure, consent } = run;
  return {
    ...{ id, storyId, version, conversationId: roomId === null ? run.conversationId : null, roomId, status, failure },
    consent: consent && { by: consent.by, note: consent.note ?? null },
    createdAt: iso(run.createdAt),
    endedAt: iso(run.endedAt),
  };
}

/** An approval does not wake a run, so how a call stands is read from the call. */
async function waitOf(
  sql: store.Sql,
  beat: Beat,
  progress: BeatProgress,
  open: Set<string>,
): Promise<RunBeat['waitingFor']> {
  const { waits: reason, dueAt = null, callId } = progress;
  if (!reason) return null;
  const call = callId ? await store.findCall(sql, callId) : undefined;
  if (call?.status === 'waiting') return { reason: 'approval', beats: [], until: iso(call.expiresAt) };
  const beats = reason === 'beats' ? beatsBefore(beat).filter((id) => open.has(id)) : [];
  return { reason, beats, ...(reason === 'condition' && { condition: beat.until }), until: iso(dueAt) };
}

export async function showRun(sql: store.Sql, run: store.ListedRun): Promise<StoryRun> {
  const story = await store.definitionOfVersion(sql, run.versionKey);
  const open = new Set(run.beats.flatMap((progress) => (hasBeatEnded(progress) ? [] : progress.id)));
  const beats: RunBeat[] = [];
  for (const [at, progress] of run.beats.entries()) {
    const { id, status, skipped = null, turnId = null, callId = null, callStatus = null, result = null } = progress;
    const beat = story?.beats[at] ?? { id };
    beats.push({
      ...{ id, kind: kindOfBeat(beat), status, skipped, turnId, callId, callStatus, result },
      waitingFor: await waitOf(sql, beat, progress, open),
      reachedAt: iso(progress.reachedAt ?? null),
      startedAt: iso(progress.startedAt ?? null),
      endedAt: iso(progress.endedAt ?? null),
    });
  }
  return { ...toSummary(run), beats };
}

export async function listStoryRuns(
  { db }: Engine,
  { cursor, limit, ...filter }: StoryRunQuery & store.RunFilter,
): Promise<Page<StoryRunSummary>> {
  const rows = await store.listRuns(db, filter, readCursor(cursor, ID_CURSOR) ?? '~', limit + 1);
  return toPage(rows, limit, ({ id }) => id, toSummary);
}

/** Gives all of a direct chat's runs, oldest first. */
export async function exportRunsOf(sql: store.Sql, conversationId: string): Promise<StoryRun[]> {
  const runs = [];
  for (const run of await store.listRuns(sql, { conversationId }, '~', Number.MAX_SAFE_INTEGER))
    runs.unshift(await showRun(sql, run));
  return runs;
}

async function requireRun(
  sql: store.Sql,
  visibility: Visibility,
  storyId: string,
  id: string,
): Promise<store.ListedRun> {
  return found((await store.listRuns(sql, { ...visibility, storyId, id }, '~', 1))[0], 'run', id);
}

export async function getStoryRun(
  { db }: Engine,
  visibility: Visibility,
  storyId: string,
  id: string,
): Promise<StoryRun> {
  return showRun(db, await requireRun(db, visibility, storyId, id));
}

export async function cancelStoryRun(
  engine: Engine,
  visibility: Visibility,
  storyId: string,
  id: string,
): Promise<Result<StoryRun>> {
  const { conversationId } = await requireRun(engine.db, visibility, storyId, id);
  return withConversation(engine, conversationId, async (locked) => {
    const run = await requireRun(locked.tx, visibility, storyId, id);
    if (run.status === 'running')
      await endRun(locked, run, { code: 'cancelled', detail: 'The run was cancelled.', beatId: null });
    return showRun(locked.tx, run);
  });
}
