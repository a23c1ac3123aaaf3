import { KithApiError, type KithClient } from '@kith/client';
import { iso, KithError, LIMITS, PersonaFile } from '@kith/contracts';
import { withFacts } from '@kith/core';
import { readInput } from '../files.ts';
import { all, confirm, type Session } from '../session.ts';
import { table } from '../table.ts';
import { oneLine } from '../terminal.ts';
import { type Difference, differenceOf, factsOf, replacementFor } from './difference.ts';
import { readFolder, type Wanted } from './folder.ts';

interface Change {
  id: string;
  action: 'create' | 'update' | 'delete' | 'unchanged' | 'unlisted';
  file: string | null;
  fields: string[];
  make?(): Promise<unknown>;
}

async function send({ kith, note }: Session, { id, path }: Wanted, body: Buffer, replace?: 'true'): Promise<void> {
  const { warnings } = await kith.request('post', '/v1/personas/import', { query: { id, replace }, body });
  // The warnings about the file itself have been shown when it was read.
  if (replace) for (const warning of warnings) note(`${path}: ${warning}`);
}

const bytesOf = (file: PersonaFile): Buffer => Buffer.from(JSON.stringify(file));

function create(session: Session, wanted: Wanted): Promise<void> {
  const { path, file, hasPicture } = wanted;
  const now = Date.now();
  // Only the file's own bytes carry its picture.
  return send(session, wanted, hasPicture ? readInput(path) : bytesOf(withFacts(file, factsOf(file, now), iso(now))));
}

async function exportOf(kith: KithClient, id: string): Promise<PersonaFile> {
  const exported = await kith.download('/v1/personas/{id}/export', { id });
  // A newer gateway may export fields that this command does not know.
  const { upgradeKithIfUnknown: _revision, ...file } = JSON.parse(await exported.text());
  return PersonaFile.strip().parse(file);
}

/** Reads the persona again, so that a fact that it has got since it was compared stays too. */
async function replace(session: Session, wanted: Wanted, prune: boolean): Promise<void> {
  const file = replacementFor(await exportOf(session.kith, wanted.id), wanted.file, { prune, now: Date.now() });
  await send(session, wanted, bytesOf(file), 'true');
}

async function update(kith: KithClient, id: string, { settings, added, removed, days }: Difference): Promise<void> {
  if (Object.keys(settings).length > 0) await kith.request('patch', '/v1/personas/{id}', { id, body: settings });
  const stored =
    removed.length > 0 ? await all(kith.list('/v1/personas/{id}/memories', { id, query: { limit: LIMITS.page } })) : [];
  for (const { text, clientId = null } of removed) {
    const index = stored.findIndex((fact) => fact.text === text && fact.clientId === clientId);
    const memoryId = index < 0 ? undefined : stored.splice(index, 1)[0]?.id;
    if (memoryId) await kith.request('delete', '/v1/personas/{id}/memories/{memoryId}', { id, memoryId });
  }
  for (const { origin: _, ...body } of added) await kith.request('post', '/v1/personas/{id}/memories', { id, body });
  for (const { date, blocks } of days)
    await kith.request('put', '/v1/personas/{id}/schedule/{date}', { id, date, body: { blocks } });
}

async function changeFor(
  session: Session,
  wanted: Wanted,
  { exists, prune }: { exists: boolean; prune: boolean },
): Promise<Change> {
  const { kith } = session;
  const { id, path: file } = wanted;
  if (!exists) return { id, action: 'create', file, fields: [], make: () => create(session, wanted) };
  const difference = differenceOf(await exportOf(kith, id), wanted.file, { prune, now: Date.now() });
  const fields = [
    ...Object.keys(difference.settings),
    ...(difference.added.length + difference.removed.length > 0 ? ['facts'] : []),
    ...(difference.days.length > 0 ? ['days'] : []),
    ...(difference.generated ? ['generated'] : []),
  ];
  if (fields.length === 0) return { id, action: 'unchanged', file, fields };
  const make = (): Promise<void> =>
    difference.generated ? replace(session, wanted, prune) : update(kith, id, difference);
  return { id, action: 'update', file, fields, make };
}

/** Names every file that draws on a collection which does not exist, since the gateway would refuse it only midway. */
async function checkCollections(kith: KithClient, wanted: Wanted[]): Promise<void> {
  const named = wanted.flatMap(({ path, file }) => file.collections.map((id) => ({ path, id })));
  if (named.length === 0) return;
  const known = new Set(
    (await all(kith.list('/v1/collections', { query: { limit: LIMITS.page } }))).map(({ id }) => id),
  );
  const faults = named
    .filter(({ id }) => !known.has(id))
    .map(({ path, id }) => oneLine(`${path}: There is no collection ${JSON.stringify(id)} that this key reaches.`));
  if (faults.length > 0)
    throw new KithError('invalid_request', [...faults, 'Make it with `kith collections sync` first.'].join('\n'));
}

async function plan(session: Session, folder: string, { prune }: { prune: boolean }): Promise<Change[]> {
  const { kith, note } = session;
  const wanted = readFolder(folder);
  await checkCollections(kith, wanted);
  const others = new Set((await all(kith.list('/v1/personas', { query: { limit: LIMITS.page } }))).map(({ id }) => id));
  const changes: Change[] = [];
  for (const persona of wanted) {
    for (const warning of persona.warnings) note(`${persona.path}: ${warning}`);
    changes.push(await changeFor(session, persona, { exists: others.delete(persona.id), prune }));
    if (changes.length % 100 === 0) note(`Compared ${changes.length} of ${wanted.length} files.`);
  }
  for (const id of others) {
    const make = (): Promise<unknown> => kith.request('delete', '/v1/personas/{id}', { id });
    changes.push({ id, file: null, fields: [], ...(prune ? { action: 'delete', make } : { action: 'unlisted' }) });
  }
  return changes;
}

/**
 * Makes the fleet match a folder. Every file is checked and compared before the first change, and deletions come last.
 */
export async function apply(
  session: Session,
  folder: string,
  options: { dryRun?: boolean; prune?: boolean; yes?: boolean },
): Promise<void> {
  const { dryRun = false, prune = false, yes } = options;
  const changes = await plan(session, folder, { prune });
  const due = changes.filter(({ make }) => make);
  if (!dryRun) {
    const toDelete = due.filter(({ action }) => action === 'delete').map(({ id }) => id);
    if (toDelete.length > 0)
      await confirm(`Delete ${toDelete.join(', ')} with all conversations and memories?`, { yes });
    for (const [index, { id, action, file, make }] of due.entries()) {
      session.note(`[${index + 1}/${due.length}] ${action} ${id}`);
      await make?.().catch((error: unknown) => {
        if (error instanceof KithApiError)
          error.message = `${oneLine(`${file ?? id}: ${error.message}`)}\nChanges made before it: ${index}. Apply again to go on.`;
        throw error;
      });
    }
  }
  const rows = changes.map(({ action, id, fields }) => ({ action, id, fields: fields.join(', ') }));
  const summary = dryRun
    ? `Dry run: nothing was changed. Changes to make: ${due.length}.`
    : `Changes made: ${due.length}.`;
  session.print({ dryRun, changes }, `${table(rows, '')}\n${summary}`);
}
