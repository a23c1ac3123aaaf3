import { once } from 'node:events';
import { createReadStream, createWriteStream, openSync, renameSync, rmSync } from 'node:fs';

import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { KithError, SILENT } from '@kith/contracts';
import { MIGRATION_TOOLS } from '@kith/engine';
import { loadSettings, openAdmin } from '@kith/runtime';
import {
  countFilesOutside,
  type Database,
  exportDatabase,
  importDatabase,
  inspectDatabase,
  type Progress,
} from '@kith/store';

/** Prints progress when each table starts, and every second for a long one. */
function reporter(): { progress: Progress; total(): number } {
  const counts = new Map<string, number>();
  let printedAt = 0;
  return {
    progress(table, rows) {
      if (!counts.has(table) || Date.now() - printedAt > 1000) {
        console.error(`${table}: ${rows} rows so far`);
        printedAt = Date.now();
      }
      counts.set(table, rows);
    },
    total: () => [...counts.values()].reduce((sum, rows) => sum + rows, 0),
  };
}

function open(path: string, flags: 'r' | 'w'): number {
  try {
    return openSync(path, flags, 0o600);
  } catch (error) {
    throw new KithError(
      'invalid_request',
      `Cannot ${flags === 'r' ? 'read' : 'write'} ${path}: ${(error as NodeJS.ErrnoException).code}.`,
    );
  }
}

/** Says which files an export names without having their bytes. */
async function warnOfBuckets(db: Database): Promise<void> {
  for (const { location, count } of await countFilesOutside(db))
    console.error(
      `Files whose bytes are in ${location}, and not in the export: ${count}. Keep that bucket, or copy it.`,
    );
}

/**
 * Exports the installation. The file gets its name only once it is whole, and only its owner may read it, since it
 * contains webhook secrets.
 */
export async function exportAll(path: string): Promise<void> {
  const db = await openAdmin(loadSettings({}).config, SILENT, { create: false });
  const { progress, total } = reporter();
  const draft = `${path}.part`;
  try {
    const { pending, newer } = await inspectDatabase(db);
    if (pending > 0) {
      throw new KithError(
        'database_unusable',
        'The database is not set up for this Kith. Export with the Kith that last ran on it, or run `kith migrate` first.',
      );
    }
    if (newer) {
      throw new KithError(
        'database_unusable',
        'A newer Kith has migrated the database, and this one would leave out what that added. Export with the newer one.',
      );
    }
    const gzip = createGzip({ level: 3 });
    const written = pipeline(gzip, createWriteStream(draft, { fd: open(draft, 'w'), flush: true }));
    written.catch(() => {});
    await exportDatabase(
      db,
      async (lines) => void (gzip.write(lines) || (await Promise.race([once(gzip, 'drain'), written]))),
      progress,
    );
    gzip.end();
    await written;
    renameSync(draft, path);
    await warnOfBuckets(db);
  } finally {
    rmSync(draft, { force: true });
    await db.close();
  }
  console.log(`Exported ${total()} rows to ${path}.`);
}

/** Yields the file's lines, whether it is still gzipped or someone has unpacked it. */
async function* linesOf(file: Readable): AsyncGenerator<string> {
  await once(file, 'readable');
  const start: Buffer | null = file.read(2);
  if (start) file.unshift(start);
  const gunzip = start?.[0] === 0x1f ? createGunzip() : undefined;
  if (gunzip) pipeline(file, gunzip).catch(() => {});
  // This avoids `readline`, which from Node 24 on also ends a line at U+2028. Users' text can contain that character.
  let line = '';
  for await (const chunk of (gunzip ?? file).setEncoding('utf8')) {
    const [rest, ...starts] = chunk.split('\n');
    line += rest;
    for (const next of starts) {
      yield line.trim();
      line = next;
    }
  }
  yield line.trim();
}

export async function importAll(path: string): Promise<void> {
  const fd = open(path, 'r');
  const db = await openAdmin(loadSettings({}).config, SILENT, { create: true });
  const { progress, total } = reporter();
  await importDatabase(db, linesOf(createReadStream(path, { fd })), progress, MIGRATION_TOOLS)
    .then(() => warnOfBuckets(db))
    .finally(() => db.close());
  console.log(`Imported ${total()} rows from ${path}.`);
}
