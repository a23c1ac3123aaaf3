import { randomUUID } from 'node:crypto';
import { found, iso, type Page, type Story, type StoryDefinition, type StorySummary } from '@kith/contracts';
import * as store from '@kith/store';
import { digestOf } from '../conversation/client-ids.ts';
import type { Engine } from '../engine.ts';
import { type PageQuery, readCursor, TEXT_CURSOR, toPage } from '../paging.ts';

function toSummary({
  storyId,
  title,
  version,
  beatCount,
  createdAt,
}: Omit<store.StoryRow, 'definition'>): StorySummary {
  return { id: storyId, title, version, beatCount, updatedAt: iso(createdAt) };
}

function toStory(row: store.StoryRow): Story {
  const { personaIds = null, beats } = row.definition;
  return { ...toSummary(row), personaIds, beats };
}

/** Saves a story that `parseStory` has checked. Saving the same story again makes no new version. */
export function putStory({ db, clock }: Engine, id: string, definition: StoryDefinition): Promise<Story> {
  return db.transaction(async (tx) => {
    await store.lockStory(tx, id);
    const before = await store.findStory(tx, id);
    if (before && digestOf([before.definition]) === digestOf([definition])) return toStory(before);
    const row = {
      key: randomUUID(),
      storyId: id,
      version: (before?.version ?? 0) + 1,
      title: definition.title ?? null,
      beatCount: definition.beats.length,
      definition,
      createdAt: clock.now(),
    };
    await store.retireStory(tx, id, row.createdAt);
    await store.insertStory(tx, row);
    return toStory(row);
  });
}

export async function getStory({ db }: Engine, id: string): Promise<Story> {
  return toStory(found(await store.findStory(db, id), 'story', id));
}

export async function listStories({ db }: Engine, { cursor, limit }: PageQuery): Promise<Page<StorySummary>> {
  const rows = await store.listStories(db, readCursor(cursor, TEXT_CURSOR) ?? '', limit + 1);
  return toPage(rows, limit, ({ storyId }) => storyId, toSummary);
}

export function deleteStory({ db, clock }: Engine, id: string): Promise<void> {
  return db.transaction(async (tx) => {
    await store.lockStory(tx, id);
    found((await store.retireStory(tx, id, clock.now())) || null, 'story', id);
  });
}
