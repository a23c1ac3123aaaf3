import { createHash } from 'node:crypto';
import type { KithClient } from '@kith/client';
import { type Document, KithError, LIMITS } from '@kith/contracts';
import { readInput } from '../files.ts';
import { all, hasCode } from '../session.ts';
import type { Entry } from './folder.ts';

export interface Change {
  name: string;
  action: 'create' | 'update' | 'unchanged' | 'delete' | 'unlisted' | 'skipped' | 'failed';
  file: string | null;
  /** Why the file was skipped, or why it failed. */
  detail: string | null;
  /** The document as it was last read. */
  document: Document | null;
}

/** Reads a collection's documents by name. It gives null if there is no such collection. */
export async function documentsOf(kith: KithClient, id: string): Promise<Map<string, Document> | null> {
  try {
    const documents = await all(kith.list('/v1/collections/{id}/documents', { id, query: { limit: LIMITS.page } }));
    return new Map(documents.map((document) => [document.name, document]));
  } catch (error) {
    if (hasCode(error, 'collection_not_found')) return null;
    throw error;
  }
}

export function fail(change: Change, detail: string): void {
  change.action = 'failed';
  change.detail = detail;
}

function compare({ path, skipped, fault }: Entry, document: Document | null): Pick<Change, 'action' | 'detail'> {
  if (skipped) return { action: 'skipped', detail: skipped };
  if (fault) return { action: 'failed', detail: fault };
  try {
    const sha256 = createHash('sha256').update(readInput(path)).digest('hex');
    // A file that failed is sent again, since the cause may have passed.
    const isSame = document?.sha256 === sha256 && document.status !== 'failed';
    return { action: isSame ? 'unchanged' : document ? 'update' : 'create', detail: null };
  } catch (error) {
    if (!(error instanceof KithError)) throw error;
    return { action: 'failed', detail: error.message };
  }
}

/** Says what is to happen to each file, and to each document that has no file. */
export function plan(entries: Entry[], stored: Map<string, Document>, { prune }: { prune: boolean }): Change[] {
  const names = new Set(entries.map(({ name }) => name));
  const ofFiles = entries.map((entry): Change => {
    const document = stored.get(entry.name) ?? null;
    return { name: entry.name, file: entry.path, ...compare(entry, document), document };
  });
  const action = prune ? 'delete' : 'unlisted';
  const others = [...stored.values()]
    .filter(({ name }) => !names.has(name))
    .map((document): Change => ({ name: document.name, file: null, action, detail: null, document }));
  return [...ofFiles, ...others];
}
