import { statSync } from 'node:fs';
import { join, parse } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { KithApiError, type KithClient } from '@kith/client';
import { KithError, PathId, parseRequest, type StoryDefinition } from '@kith/contracts';
import { readStory } from '@kith/core';
import { listInput, readEach } from '../files.ts';
import type { Session } from '../session.ts';
import { table } from '../table.ts';
import { oneLine } from '../terminal.ts';

interface Wanted {
  id: string;
  file: string;
  story: StoryDefinition;
}

/** Gives a file itself, or the story files directly in a folder. A folder below it may hold the cast. */
function filesAt(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const files = listInput(path)
    .filter((entry) => !entry.isDirectory() && /^(?!\.|kith\.config\.).+\.(ya?ml|json)$/i.test(entry.name))
    .map(({ name }) => join(path, name));
  if (files.length === 0)
    throw new KithError('invalid_request', oneLine(`${path} has no story file (.yaml, .yml or .json).`));
  return files.sort();
}

function readStories(paths: string[]): Wanted[] {
  const owners = new Map<string, string>();
  return readEach([...new Set(paths.flatMap(filesAt))], (bytes, file) => {
    const id = parseRequest(PathId, parse(file).name.normalize());
    if (owners.has(id))
      throw new KithError('invalid_request', `The id ${JSON.stringify(id)} is also that of ${owners.get(id)}.`);
    owners.set(id, file);
    return { id, file, story: readStory(bytes) };
  });
}

async function actionFor(kith: KithClient, { id, story }: Wanted): Promise<'create' | 'update' | 'unchanged'> {
  try {
    const { title, personaIds, beats } = await kith.request('get', '/v1/stories/{id}', { id });
    const wanted = JSON.parse(JSON.stringify({ title: null, personaIds: null, ...story }));
    return isDeepStrictEqual({ title, personaIds, beats }, wanted) ? 'unchanged' : 'update';
  } catch (error) {
    if (error instanceof KithApiError && error.code === 'story_not_found') return 'create';
    throw error;
  }
}

/** Saves stories under their files' names. Every file is checked before the first is saved. */
export async function apply(
  { kith, print }: Session,
  paths: string[],
  { dryRun = false }: { dryRun?: boolean },
): Promise<void> {
  const changes = [];
  for (const wanted of readStories(paths)) {
    const { id, file, story: body } = wanted;
    const action = await actionFor(kith, wanted);
    if (action !== 'unchanged' && !dryRun) await kith.request('put', '/v1/stories/{id}', { id, body });
    changes.push({ action, id, file });
  }
  const count = changes.filter(({ action }) => action !== 'unchanged').length;
  const summary = dryRun ? `Dry run: nothing was changed. Changes to make: ${count}.` : `Changes made: ${count}.`;
  print({ dryRun, changes }, `${table(changes, '')}\n${summary}`);
}
