import fs, { cpSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { copyTemplate } from '@kith/fixtures/template';
import { temporaryFolder } from '@kith/testkit';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { claimStep, createDatabase, type Database, openEmbedded, type Pool, putStep } from '../index.ts';

const folder = temporaryFolder('embedded');
const dataDir = join(folder, 'data');
let pool: Pool;
let db: Database;

beforeAll(async () => {
  await copyTemplate(dataDir);
  pool = await openEmbedded(dataDir);
  db = createDatabase(pool);
});
afterAll(async () => {
  await db?.close();
  rmSync(folder, { recursive: true });
});

test('an attempt is in the data folder before its step runs, in case that step kills the process', async () => {
  const [step] = await putStep(db, { kind: 'embed', subject: 'space', dueAt: 0, lane: 'background' });
  await claimStep(db, step);
  cpSync(dataDir, join(folder, 'killed'), { recursive: true });
  const next = createDatabase(await openEmbedded(join(folder, 'killed')));
  onTestFinished(() => next.close());
  expect(await next.query('select attempts from steps')).toEqual([{ attempts: 1 }]);
});

test('a disk that fills without warning crashes the database, which starts again with all that was committed', async () => {
  await db.query('create table notes (text text)');
  await db.query('insert into notes values ($1)', ['before']);
  const listener = await pool.connect();
  onTestFinished(() => listener.release());
  await listener.query('LISTEN news');

  const full = vi.spyOn(fs, 'writeSync').mockImplementation(() => {
    throw Object.assign(new Error('no space left on device'), { code: 'ENOSPC' });
  });
  const during = db.query('insert into notes values ($1)', ['during']).finally(() => full.mockRestore());
  await expect(during).rejects.toMatchObject({ status: 503, message: expect.stringContaining('disk') });

  await db.query('insert into notes values ($1)', ['after']);
  expect(await db.query('select text from notes')).toEqual([{ text: 'before' }, { text: 'after' }]);
  expect(await db.query('select pg_listening_channels() as channel')).toEqual([{ channel: 'news' }]);
});

test("the database's log is trimmed while Kith runs", async () => {
  const logFiles = () => readdirSync(join(dataDir, 'postgres', 'pg_wal')).filter((name) => /^\d/.test(name)).length;
  for (let file = 0; file < 8; file++)
    await db.query("select pg_logical_emit_message(true, 'filler', ''), pg_switch_wal()");
  expect(logFiles()).toBeGreaterThanOrEqual(8);
  for (let trip = 0; trip <= 10_000; trip++) await db.query('select');
  expect(logFiles()).toBeLessThanOrEqual(5);
});
