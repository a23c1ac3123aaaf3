// A file is `uploading`, then `ready`, then `deleted` until its `discard` step has removed its bytes and its row. A file
// that nothing uses always has that step, so a crash at any point leaves nothing for good.
import type { Instant, StoredFile } from '@kith/contracts';
import { listColumns } from './database/columns.ts';
import type { Sql } from './database/database.ts';
import { PRUNE_BATCH } from './retention.ts';

export interface FileRow extends StoredFile {
  state: 'uploading' | 'ready' | 'deleted';
  /** The store that has its bytes: `postgres`, or a bucket's URL. */
  location: string;
  /** The user whose quota it counts against, and with whom it is erased. */
  userId: string | null;
  /** The key that uploaded it, or whose token did. Null if Kith made it. */
  uploader: string | null;
  createdAt: Instant;
}

const FILE = listColumns<FileRow>({
  id: 'text',
  state: 'text',
  location: 'text',
  mediaType: 'text',
  size: 'int',
  name: 'text',
  userId: 'text',
  uploader: 'text',
  createdAt: 'bigint',
});

export async function insertFile(sql: Sql, file: FileRow): Promise<void> {
  await sql.query(`insert into files (${FILE.names}) values (${FILE.parameters(1)})`, FILE.valuesOf(file));
}

/** Makes an upload ready. Gives false if it was deleted meanwhile. */
export async function finishUpload(sql: Sql, { id, mediaType, size }: StoredFile): Promise<boolean> {
  const text = `update files set state = 'ready', media_type = $2, size = $3 where id = $1 and state = 'uploading' returning 1`;
  return (await sql.query(text, [id, mediaType, size])).length > 0;
}

/** Finds a file that is ready. */
export async function findFile(sql: Sql, id: string): Promise<FileRow | undefined> {
  return (await sql.query<FileRow>("select * from files where id = $1 and state = 'ready'", [id]))[0];
}

/** Locks files in any state. Whatever gives a file a use, or deletes it, takes this lock before that of its step. */
export function lockFiles(sql: Sql, ids: string[]): Promise<FileRow[]> {
  return sql.query('select * from files where id = any($1) order by id for no key update', [ids]);
}

export function filesOfUser(sql: Sql, userId: string): Promise<FileRow[]> {
  return sql.query("select * from files where user_id = $1 and state = 'ready' order by id", [userId]);
}

/**
 * Gives the bytes that a user's files take, each counted as at least `least`. An upload under way counts as the most that
 * it may become. The figure cannot grow until the transaction ends, since every caller waits for one lock.
 */
export async function lockStoredBytes(sql: Sql, userId: string, least: number): Promise<number> {
  const [, [sum]] = await Promise.all([
    sql.query("select pg_advisory_xact_lock(hashtextextended('files of ' || $1, 0))", [userId]),
    sql.query<{ bytes: number }>('select sum(greatest(size, $2::int)) as bytes from files where user_id = $1', [
      userId,
      least,
    ]),
  ]);
  return sum?.bytes ?? 0;
}

export async function countUploadsOf(sql: Sql, userId: string): Promise<number> {
  return (await sql.query("select from files where user_id = $1 and state = 'uploading'", [userId])).length;
}

export async function giveFilesTo(sql: Sql, ids: string[], userId: string): Promise<void> {
  await sql.query('update files set user_id = $2 where id = any($1)', [ids, userId]);
}

const DELETED = "state = 'deleted', name = null, user_id = null, uploader = null";

export async function markFileDeleted(sql: Sql, id: string): Promise<void> {
  await sql.query(`update files set ${DELETED} where id = $1`, [id]);
}

/** Deletes the ready files that meet a condition on `$2`, orders the removal of their bytes, and gives their number. */
async function discardWhere(sql: Sql, now: Instant, condition: string, value: unknown): Promise<number> {
  const steps = await sql.query(
    `with gone as (update files set ${DELETED} where state = 'ready' and ${condition} returning id)
     insert into steps (kind, subject, due_at, lane) select 'discard', id, $1::bigint, 'background' from gone
     on conflict (subject, kind) do update set revision = excluded.revision, due_at = excluded.due_at returning 1`,
    [now, value],
  );
  return steps.length;
}

/** Deletes a user's files. An upload under way keeps its later step, since its bytes may still be arriving. */
export async function discardFilesOfUser(sql: Sql, userId: string, now: Instant): Promise<void> {
  await sql.query(`update files set ${DELETED} where user_id = $1 and state = 'uploading'`, [userId]);
  await discardWhere(sql, now, 'user_id = $2', userId);
}

/** Deletes one batch of files with ids before `beforeId`, but none that a persona keeps. Gives their number. */
export function discardOldFiles(sql: Sql, beforeId: string, now: Instant): Promise<number> {
  const old = `select id from files f where id < $2 and state = 'ready'
    and not exists (select from file_uses where file_id = f.id and persona_key is not null) order by id limit ${PRUNE_BATCH}`;
  return discardWhere(sql, now, `id in (${old})`, beforeId);
}

/** Counts the files whose bytes are not in Postgres, by where they are. */
export function countFilesOutside(sql: Sql): Promise<{ location: string; count: number }[]> {
  return sql.query(
    "select location, count(*) from files where state = 'ready' and location <> 'postgres' group by 1 order by 1",
  );
}

export async function deleteFile(sql: Sql, id: string): Promise<void> {
  await sql.query('delete from files where id = $1', [id]);
}

/** Stores the part that begins at byte `start`, unless the file's row is gone. */
export async function insertFilePart(sql: Sql, id: string, start: number, bytes: Buffer): Promise<void> {
  const text = 'insert into file_parts select id, $2::int, $3::bytea from files where id = $1 for key share';
  await sql.query(text, [id, start, bytes]);
}

/** Reads at most `length` bytes from `from` on, as far as the end of the part that has that byte. */
export async function readFilePart(sql: Sql, id: string, from: number, length: number): Promise<Buffer | undefined> {
  const [part] = await sql.query<{ bytes: Buffer }>(
    `select substring(bytes from $2::int - start + 1 for $3::int) as bytes
     from (select * from file_parts where file_id = $1 and start <= $2::int order by start desc limit 1) part`,
    [id, from, length],
  );
  return part?.bytes;
}

export async function deleteFileParts(sql: Sql, id: string): Promise<void> {
  await sql.query('delete from file_parts where file_id = $1', [id]);
}
