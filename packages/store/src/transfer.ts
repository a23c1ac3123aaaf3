import { createHash } from 'node:crypto';
import { KithError } from '@kith/contracts';
import type { Database, Transaction } from './database/database.ts';
import { codeOf, describe } from './driver/index.ts';
import { lockLedger, readLedger } from './migrations/ledger.ts';
import { LATEST_VERSION, MIGRATIONS } from './migrations/list.ts';
import { migrateInside } from './migrations/migrate.ts';
import type { MigrationTools } from './migrations/migration.ts';

// An export is lines of JSON: a header with the schema's version, then each table's name and its rows, then a checksum.
// A row is Postgres's own JSON of it, inside brackets. It passes through as text, so no number is rounded.

/** Every table that is worth moving, each after those that it refers to. */
export const TABLES =
  `fleet event_log api_keys tokens audit users personas persona_counts profiles persona_versions images image_parts plans plan_orders conversations user_participants
  persona_participants rooms overrides turns traces prompt_parts prompt_ends
  messages cues reactions external_ids spaces topics facts fact_topics fact_embeddings topic_relations topic_aliases fact_index fact_keys vectors forgotten
  collections document_versions upload_parts passages passage_keys passage_vectors
  files file_parts file_uses gallery_pictures
  action_calls triggers trigger_chats
  digests digest_marks digest_recipients digest_mails
  alias_terms alias_sources unadopted
  story_versions story_runs
  search_indexes postings index_entries
  calendars calendar_events
  endpoints events deliveries tool_servers
  actions proposals feedback embedding_marks cursors usage_days usage_totals usage_log spending budget_alerts steps`.split(
    /\s+/,
  );

const ROWS_AT_ONCE: Record<string, number> = {
  images: 1,
  image_parts: 1,
  upload_parts: 1,
  file_parts: 4,
  calendars: 10,
  profiles: 50,
  persona_versions: 50,
  traces: 100,
  prompt_parts: 100,
};
const BATCH_CHARACTERS = 1_000_000;

export type Progress = (table: string, rows: number) => void;

/** Writes the database as it was at one instant, while Kith may go on running. */
export function exportDatabase(
  db: Database,
  write: (lines: string) => Promise<void>,
  progress: Progress,
): Promise<void> {
  return db.transaction(async ({ connection }) => {
    await connection.query('set transaction isolation level repeatable read, read only');
    const checksum = createHash('sha256');
    const put = (lines: string[]): Promise<void> => {
      for (const line of lines) checksum.update(line);
      return write(`${lines.join('\n')}\n`);
    };
    await put([JSON.stringify({ kithExport: 1, schema: LATEST_VERSION })]);
    for (const table of TABLES) {
      await put([JSON.stringify({ table })]);
      await connection.query(
        `declare reading no scroll cursor for select jsonb_build_array(t)::text as line from ${table} t`,
      );
      for (let count = 0; ; ) {
        const { rows } = await connection.query(`fetch ${ROWS_AT_ONCE[table] ?? 1000} from reading`);
        if (rows.length === 0) break;
        await put(rows.map(({ line }) => String(line)));
        count += rows.length;
        progress(table, count);
      }
      await connection.query('close reading');
    }
    await write(`${JSON.stringify({ sha256: checksum.digest('hex') })}\n`);
  });
}

const refuse = (why: string): KithError => new KithError('invalid_request', `Nothing was imported: ${why}.`);

function markerOf(line: string): { kithExport?: unknown; schema?: unknown; table?: unknown; sha256?: unknown } {
  try {
    return JSON.parse(line) ?? {};
  } catch {
    return {};
  }
}

/** Sets the database up at the export's own version. Later migrations then run over the rows, as they would in place. */
async function prepareTarget(tx: Transaction, header: string, tools: MigrationTools): Promise<void> {
  const { kithExport, schema } = markerOf(header);
  if (kithExport === undefined || typeof schema !== 'number' || !Number.isInteger(schema) || schema < 1)
    throw refuse('this is not a file that `kith export` wrote');
  if (kithExport !== 1 || schema > LATEST_VERSION) throw refuse('the file is from a newer Kith. Upgrade this one');
  await lockLedger(tx);
  if ((await readLedger(tx, MIGRATIONS)).version > schema)
    throw refuse('the file is from an older Kith, so it needs a database that Kith has never started on');
  await migrateInside(tx, tools, MIGRATIONS.slice(0, schema));
  for (const table of [
    'personas',
    'endpoints',
    'api_keys',
    'users',
    'events',
    ...(schema >= 7 ? ['collections'] : []),
  ]) {
    await tx.query(`lock table ${table} in exclusive mode`);
    if ((await tx.query(`select from ${table} limit 1`)).length > 0)
      throw refuse(`the database is not empty: it has ${table.replace('_', ' ')}`);
  }
}

async function catchUpSequences(tx: Transaction): Promise<void> {
  const columns = await tx.query<{ tableName: string; columnName: string }>(
    "select table_name::text, column_name::text from information_schema.columns where table_schema = current_schema() and is_identity = 'YES' and table_name = any($1)",
    [TABLES],
  );
  for (const { tableName, columnName } of columns) {
    await tx.query(
      `select setval(pg_get_serial_sequence('${tableName}', '${columnName}'), max(${columnName})) from ${tableName}`,
    );
  }
  await tx.query("select setval('revisions', greatest(max(revision), nextval('revisions'))) from steps");
}

async function load(
  tx: Transaction,
  lines: AsyncIterable<string>,
  progress: Progress,
  tools: MigrationTools,
): Promise<void> {
  const checksum = createHash('sha256');
  const batch = { table: '', rows: [] as string[], size: 0, count: 0 };
  async function flush(): Promise<void> {
    const { table } = batch;
    const rows = batch.rows.splice(0);
    if (rows.length === 0) return;
    await tx.query(`insert into ${table} select * from jsonb_populate_recordset(null::${table}, $1::text::jsonb)`, [
      `[${rows.join()}]`,
    ]);
    Object.assign(batch, { size: 0, count: batch.count + rows.length });
    progress(table, batch.count);
  }

  let started = false;
  let ended = false;
  for await (const line of lines) {
    if (!line.trim()) continue;
    if (ended) throw refuse('the file goes on after its end');
    if (!started) await prepareTarget(tx, line, tools);
    else if (line.startsWith('[') && batch.table) {
      batch.rows.push(line.slice(1, -1));
      batch.size += line.length;
      if (batch.size > BATCH_CHARACTERS) await flush();
    } else {
      await flush();
      const { table, sha256 } = markerOf(line);
      ended = sha256 !== undefined;
      if (ended ? sha256 !== checksum.copy().digest('hex') : !TABLES.includes(table as string))
        throw refuse('the file is damaged or was changed');
      Object.assign(batch, { table, count: 0 });
      if (!ended) await tx.query(`delete from ${table}`);
    }
    started = true;
    checksum.update(line);
  }
  if (!ended) throw refuse(started ? 'the file is cut off' : 'the file is empty');
}

/** One transaction, later migrations and their backfills included: a broken or partial file imports nothing. */
export async function importDatabase(
  db: Database,
  lines: AsyncIterable<string>,
  progress: Progress,
  tools: MigrationTools,
): Promise<void> {
  try {
    await db.transaction(async (tx) => {
      // The triggers on IdentityDB's tables would take each imported fact for a client's.
      await tx.query("select set_config('kith.importing', 'on', true)");
      await load(tx, lines, progress, tools);
      // A later migration could not alter a table whose deferred checks are still to be made, as those of `cues` are.
      await tx.query('set constraints all immediate');
      await catchUpSequences(tx);
      await migrateInside(tx, tools, MIGRATIONS);
    });
  } catch (error) {
    if (error instanceof KithError) throw error;
    // These are the codes of zlib, and of Postgres for bad values and broken constraints.
    throw refuse(
      /^(Z_|22|23)/.test(codeOf(error)) ? `the file is damaged or cut off (${describe(error)})` : describe(error),
    );
  }
  await db.query('analyze');
}
