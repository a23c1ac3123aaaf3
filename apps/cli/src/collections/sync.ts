import { basename, resolve } from 'node:path';
import { KithApiError, type KithClient } from '@kith/client';
import { KithError, NewCollection, parseRequest } from '@kith/contracts';
import { readInput } from '../files.ts';
import { confirm, hasCode, type Session } from '../session.ts';
import { table } from '../table.ts';
import { oneLine } from '../terminal.ts';
import { listFolder } from './folder.ts';
import { type Change, documentsOf, fail, plan } from './plan.ts';
import { waitForAll } from './wait.ts';

interface SyncOptions {
  id?: string;
  locale?: string;
  dryRun?: boolean;
  prune?: boolean;
  force?: boolean;
  yes?: boolean;
  timeout: number;
}

const DOCUMENT = '/v1/collections/{id}/documents/{name}';

/** The gateway refuses one file with these. Any other error would meet every file, so it ends the run. */
const FILE_REFUSALS = [400, 409, 413, 415, 422];

const having = (changes: Change[], ...actions: Change['action'][]): Change[] =>
  changes.filter(({ action }) => actions.includes(action));

async function checkLocale(kith: KithClient, id: string, wanted: string): Promise<void> {
  const { locale } = await kith.request('get', '/v1/collections/{id}', { id });
  const detail = `${id} has the locale ${locale}, which cannot be changed. For ${wanted}, give another --id.`;
  if (locale !== wanted) throw new KithError('invalid_request', oneLine(detail));
}

async function upload(kith: KithClient, id: string, change: Change): Promise<void> {
  const { name, file } = change;
  try {
    change.document = await kith.request('put', DOCUMENT, {
      id,
      name,
      body: readInput(file ?? ''),
      timeoutMs: 600_000,
    });
    if (change.document.failure) fail(change, change.document.failure.detail);
  } catch (error) {
    if (error instanceof KithError || (error instanceof KithApiError && FILE_REFUSALS.includes(error.status)))
      return fail(change, error.message);
    if (error instanceof KithApiError) error.message = `${oneLine(`${name}: ${error.message}`)}\nSync again to go on.`;
    throw error;
  }
}

/** Deletes the documents that have no file. After a failure they stay, since the file that failed may be one's successor. */
async function deleteUnlisted({ kith, note }: Session, id: string, changes: Change[], dryRun: boolean): Promise<void> {
  const due = having(changes, 'delete');
  if (due.length > 0 && having(changes, 'failed').length > 0) {
    for (const change of due) change.action = 'unlisted';
    return note('No document is deleted while a file fails.');
  }
  for (const { name } of dryRun ? [] : due) {
    note(`delete ${name}`);
    await kith.request('delete', DOCUMENT, { id, name }).catch(ignoring('document_not_found'));
  }
}

/** Makes a handler that lets an error pass if it says that another run, or a repeated request, has done the work. */
const ignoring =
  (code: string) =>
  (error: unknown): void => {
    if (!hasCode(error, code)) throw error;
  };

/** Prints what became of each file, and throws an error that names all that failed. */
function report({ note, print }: Session, id: string, changes: Change[], options: SyncOptions): void {
  const { dryRun = false, prune } = options;
  for (const { name, document } of having(changes, 'create', 'update', 'unchanged'))
    for (const warning of document?.inUse?.warnings ?? []) note(`${name}: ${warning}`);
  const rows = changes.map(({ action, name, document, detail }) => ({
    action,
    name,
    passages: action === 'delete' ? null : document?.inUse?.passages,
    note: action === 'skipped' ? detail : '',
  }));
  const count = having(changes, 'create', 'update', 'delete').length;
  const unlisted = prune ? 0 : having(changes, 'unlisted').length;
  const lines = [
    table(rows, ''),
    ...(unlisted > 0 ? [`Documents that have no file: ${unlisted}. They stay, unless you give --prune.`] : []),
    oneLine(
      dryRun ? `Dry run: nothing was changed. Changes to make in ${id}: ${count}.` : `Changes made in ${id}: ${count}.`,
    ),
  ];
  print({ id, dryRun, changes }, lines.join('\n'));
  const failures = having(changes, 'failed').map(({ name, detail, document }) =>
    oneLine(`${name}: ${detail}${document?.inUse ? ' An earlier version is still in use.' : ''}`),
  );
  if (failures.length > 0)
    throw new KithError('invalid_request', [`Files that failed: ${failures.length}.`, ...failures].join('\n'));
}

/** Makes a collection match a folder. A file that fails does not stop the others, and deletions come last. */
export async function sync(session: Session, folder: string, options: SyncOptions): Promise<void> {
  const { kith, note } = session;
  const { dryRun = false, prune = false, force, yes, timeout } = options;
  const entries = listFolder(folder);
  const named = options.id ?? basename(resolve(folder)).normalize();
  const { id, locale } = parseRequest(NewCollection, { id: named, locale: options.locale });
  const stored = await documentsOf(kith, id);
  if (stored && options.locale !== undefined) await checkLocale(kith, id, locale);
  const changes = plan(entries, stored ?? new Map(), { prune });

  const toDelete = having(changes, 'delete').map(({ name }) => name);
  if (stored && toDelete.length > stored.size / 2 && !force) {
    const doubt = `${folder} lacks ${toDelete.length} of the ${stored.size} documents in ${id}, so it may be the wrong folder. To delete them, add --force.`;
    if (!dryRun) throw new KithError('invalid_request', oneLine(`${doubt} Nothing was changed.`));
    note(doubt);
  }
  if (!stored) note(`${dryRun ? 'Would make' : 'Making'} the collection ${id}.`);
  if (!dryRun) {
    if (toDelete.length > 0) await confirm(`Delete ${toDelete.join(', ')} from ${id}?`, { yes });
    if (!stored)
      await kith.request('post', '/v1/collections', { body: { id, locale } }).catch(ignoring('collection_exists'));
    const due = having(changes, 'create', 'update');
    for (const [index, change] of due.entries()) {
      note(`[${index + 1}/${due.length}] ${change.action} ${change.name}`);
      await upload(kith, id, change);
    }
    await waitForAll(session, id, changes, timeout);
  }
  await deleteUnlisted(session, id, changes, dryRun);
  report(session, id, changes, options);
}
