import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import { HOUR, LIMITS, MINUTE } from '@kith/contracts';
import { makeCollection, sections } from '@kith/fixtures/collections';
import { emptyDatabase } from '@kith/fixtures/database';
import { useWorld } from '@kith/fixtures/world';
import { exportDatabase, importDatabase } from '@kith/store';
import { expect, test } from 'vitest';
import { MIGRATION_TOOLS } from '../migration-tools.ts';
import { createStepRunner } from '../steps/runner.ts';
import { putDocument } from './documents.ts';

const world = useWorld();

const TABLES = ['document_versions', 'upload_parts', 'passages', 'passage_keys', 'passage_vectors', 'postings'];

async function rowsLeft(...more: string[]) {
  const counts = await Promise.all([...TABLES, ...more].map((table) => world.db.query(`select from ${table}`)));
  return [...TABLES, ...more].filter((_, at) => counts[at].length > 0);
}

const documentEvents = async () =>
  (await world.api.all('/v1/events'))
    .filter(({ type }) => type.startsWith('document.'))
    .map(({ type, data }) => ({ type, ...data }));

/** Gives an engine that calls `after` with the number of each transaction that it has committed. */
function watched(after: (count: number) => unknown) {
  let count = 0;
  const transaction = async (work) => {
    const result = await world.db.transaction(work);
    await after(++count);
    return result;
  };
  return { ...world.engine, db: Object.create(world.db, { transaction: { value: transaction } }) };
}

async function runWatched(kind, after: (count: number) => unknown) {
  const step = await world.pending(kind);
  world.clock.set(Math.max(world.clock.now(), step.dueAt));
  await createStepRunner(watched(after), world.handlers)(step);
}

const crashAt = (fatal: number) => (count: number) => {
  if (count === fatal) throw new Error('The process died.');
};

test('a document is read in the background, and is then found with its heading', async () => {
  const shelf = await makeCollection(world, 'rules', {}, { name: 'Rules' });
  const name = 'core/100% 전투.md';
  const content = '# Combat\n\n## Initiative\n\nRoll a die, and the highest goes first.';
  const sha256 = createHash('sha256').update(content).digest('hex');
  expect(await shelf.put(name, content)).toMatchObject({
    name,
    status: 'processing',
    progress: 0,
    sha256,
    inUse: null,
  });
  expect(await shelf.find('die')).toEqual([]);

  await world.pass();
  expect(await world.api.get(shelf.pathOf(name))).toMatchObject({
    status: 'ready',
    progress: 1,
    inUse: { format: 'markdown', passages: 1, sha256 },
  });
  expect((await world.api.get(`${shelf.path}/search?query=initiative`)).data).toEqual([
    {
      document: name,
      heading: 'Combat > Initiative',
      page: null,
      score: expect.any(Number),
      text: 'Roll a die, and the highest goes first.',
    },
  ]);
  expect(await world.api.get(shelf.path)).toMatchObject({ name: 'Rules', locale: 'en', documents: 1, passages: 1 });
  expect(await documentEvents()).toEqual([
    { type: 'document.ready', collectionId: 'rules', document: name, sha256, passages: 1, warnings: [] },
  ]);
  expect(await rowsLeft()).not.toContain('upload_parts');
  expect((await world.api.all('/v1/audit'))[0]).toMatchObject({ action: 'putDocument', subject: 'rules', name });
});

test("words are stemmed in the collection's language", async () => {
  const shelf = await makeCollection(world, 'curso', { 'a.txt': 'Las células hablaban entre sí.' }, { locale: 'es' });
  expect(await shelf.find('hablar')).toHaveLength(1);
});

test('lists go on from a cursor, also after the longest name', async () => {
  const names = ['a', '가'.repeat(LIMITS.id), '나'];
  const shelf = await makeCollection(world, 'x', Object.fromEntries(names.map((name) => [name, 'Some text.'])));
  await shelf.put('a', 'A newer text.');
  const first = await world.api.get(`${shelf.path}/documents?limit=2`);
  const second = await world.api.get(`${shelf.path}/documents?limit=2&cursor=${first.nextCursor}`);
  expect([...first.data, ...second.data].map(({ name }) => name)).toEqual(names);
  expect(first.data[0]).toMatchObject({ status: 'processing', inUse: { passages: 1 } });

  await makeCollection(world, 'w');
  const { nextCursor } = await world.api.get('/v1/collections?limit=1');
  expect((await world.api.get(`/v1/collections?cursor=${nextCursor}`)).data).toMatchObject([{ id: 'x', documents: 3 }]);
});

test('what is missing or taken is refused by name', async () => {
  const shelf = await makeCollection(world, 'x');
  const codeOf = async (...request) => (await world.api.raw(...request)).body.code;
  expect(await codeOf('POST', '/v1/collections', { id: 'x' })).toBe('collection_exists');
  expect(await codeOf('PUT', '/v1/collections/y/documents/a', 'text')).toBe('collection_not_found');
  expect(await codeOf('GET', shelf.pathOf('a'))).toBe('document_not_found');
  expect(await codeOf('DELETE', shelf.pathOf('a'))).toBe('document_not_found');
});

test('a search sees the whole old version or the whole new one, after every transaction of a replacement', async () => {
  const shelf = await makeCollection(world, 'x', { 'a.md': sections('dragon old', 300) });
  await shelf.put('a.md', sections('dragon new', 400));
  const seen: string[] = [];
  const progress: number[] = [];
  async function look() {
    const texts = await shelf.find('dragon');
    const versions = new Set(texts.map((text) => /dragon (\w+)/.exec(text)?.[1]));
    seen.push(`${texts.length} ${[...versions]} ${(await documentEvents()).length}`);
    progress.push((await world.api.get(shelf.pathOf('a.md'))).progress);
  }
  await runWatched('ingest', look);
  while ((await world.pending('purge'))?.dueAt <= world.clock.now()) await runWatched('purge', look);

  expect([...new Set(seen)]).toEqual(['100 old 1', '100 new 2']);
  expect(progress).toEqual(progress.toSorted((a, b) => a - b));
  expect(progress.filter((share) => share > 0 && share < 1).length).toBeGreaterThan(1);
  expect(await world.db.query('select size from search_indexes')).toEqual([{ size: 400 }]);
  expect(await shelf.find('old')).toEqual([]);
});

test.for([1, 2, 3, 4, 5])('a step that dies after transaction %i stores each passage once', async (fatal) => {
  const shelf = await makeCollection(world, 'x');
  await shelf.put('a.md', sections('dragon', 300));
  await runWatched('ingest', crashAt(fatal));
  await world.pass(MINUTE);
  expect(await documentEvents()).toMatchObject([{ type: 'document.ready', passages: 300 }]);
  expect(await world.db.query('select size, next_place from search_indexes')).toEqual([{ size: 300, nextPlace: 300 }]);
});

test('two copies of the step store each passage once', async () => {
  const shelf = await makeCollection(world, 'x');
  await shelf.put('a.md', sections('dragon', 300));
  const step = await world.pending('ingest');
  await Promise.all([world.run(step), world.run(step)]);
  expect(await documentEvents()).toHaveLength(1);
  expect(await world.db.query('select size from search_indexes')).toEqual([{ size: 300 }]);
});

test('passages that an earlier release cut otherwise are taken out before the step goes on', async () => {
  const shelf = await makeCollection(world, 'x');
  await shelf.put('a.md', sections('dragon', 300));
  await runWatched('ingest', crashAt(2));
  await world.db.query('update document_versions set characters = characters + 1');
  await world.pass(MINUTE);
  expect(await world.db.query('select size, next_place from search_indexes')).toEqual([{ size: 300, nextPlace: 600 }]);
  expect(await world.db.query('select count(*), min(place) from passages')).toEqual([{ count: 300, min: 300 }]);
});

test('a file that keeps crashing the step fails, holds up no other, and may be sent again', async () => {
  const shelf = await makeCollection(world, 'x');
  await shelf.put('a.md', sections('dragon', 300));
  await shelf.put('b.md', 'A troll lives here.');
  await runWatched('ingest', crashAt(2));
  await world.db.query("update steps set attempts = 100 where kind = 'ingest'");
  await world.pass(MINUTE);
  expect(await documentEvents()).toMatchObject([
    { document: 'a.md', code: 'step_crashed' },
    { type: 'document.ready' },
  ]);
  expect(await world.db.query('select size from search_indexes')).toEqual([{ size: 1 }]);

  expect((await shelf.put('a.md', sections('dragon', 300))).status).toBe('processing');
  await world.pass();
  expect(await shelf.find('dragon')).toHaveLength(100);
});

test('an upload or a deletion during processing wins', async () => {
  const shelf = await makeCollection(world, 'x');
  await shelf.put('a.md', sections('dragon', 300));
  await runWatched('ingest', (count) => count === 2 && shelf.put('a.md', 'One dragon is left.'));
  await world.pass();
  expect(await shelf.find('dragon')).toEqual(['One dragon is left.']);

  await shelf.put('a.md', sections('dragon', 300));
  await runWatched('ingest', (count) => count === 2 && world.api.delete(shelf.pathOf('a.md')));
  expect(await shelf.find('dragon')).toEqual([]);
  await world.pass();
  expect(await documentEvents()).toMatchObject([{ passages: 1 }]);
  expect(await rowsLeft('steps')).toEqual([]);
  expect(await world.db.query('select size, length from search_indexes')).toEqual([{ size: 0, length: 0 }]);
});

test('a file that cannot be read fails by name, and the old version stays', async () => {
  const shelf = await makeCollection(world, 'x', { 'a.txt': 'A troll lives here.' });
  await shelf.put('a.txt', '');
  await world.pass();
  const failure = { code: 'document_empty', detail: expect.any(String) };
  expect(await world.api.get(shelf.pathOf('a.txt'))).toMatchObject({
    status: 'failed',
    failure,
    inUse: { passages: 1 },
  });
  expect((await documentEvents())[1]).toMatchObject({
    type: 'document.failed',
    collectionId: 'x',
    document: 'a.txt',
    ...failure,
  });
  expect(await shelf.find('troll')).toHaveLength(1);

  // Bytes that have been read are not read again, whether they failed or are in use.
  expect((await shelf.put('a.txt', '')).status).toBe('failed');
  expect(await shelf.put('a.txt', 'A troll lives here.')).toMatchObject({ status: 'ready', failure: null });
  expect(await world.pending('ingest')).toBeUndefined();
});

test('a full collection refuses more, but takes a replacement', async () => {
  const shelf = await makeCollection(world, 'x', { 'a.txt': 'A troll lives here.' });
  await world.db.query('update document_versions set passages = $1', [LIMITS.passages]);
  await shelf.put('b.txt', 'So does a dragon.');
  await world.pass();
  expect((await world.api.get(shelf.pathOf('b.txt'))).failure.code).toBe('collection_full');

  await world.db.query(
    `insert into document_versions (key, collection_key, name, state, size, sha256, uploaded_at)
     select n, key, n, 'ready', 0, '', 0 from collections, generate_series(3, $1) n`,
    [LIMITS.documents],
  );
  expect((await world.api.raw('PUT', shelf.pathOf('c.txt'), 'No room.')).body.code).toBe('collection_full');
  await shelf.put('a.txt', 'The troll has left.');
  await shelf.put('b.txt', 'So does a dragon.');
  await world.pass();
  expect(await shelf.find('troll dragon')).toHaveLength(2);
});

test('an upload whose process died is purged after an hour, and never shows', async () => {
  const shelf = await makeCollection(world, 'x');
  await expect(putDocument(watched(crashAt(1)), 'x', 'a.txt', Buffer.from('Text.'))).rejects.toThrow('died');
  expect(await world.api.all(`${shelf.path}/documents`)).toEqual([]);
  await world.pass(HOUR);
  expect(await rowsLeft('steps')).toEqual([]);
});

test('an export carries what is in use, what is half read and what is unread', async () => {
  const shelf = await makeCollection(world, 'x', { 'a.txt': 'A troll lives here.' });
  await world.api.persona({ collections: ['x'] });
  await shelf.put('b.md', sections('dragon', 300));
  await shelf.put('c.txt', `${' '.repeat(2 ** 20)}So does a wyrm.`);
  await runWatched('ingest', crashAt(2));
  const lines: string[] = [];
  await exportDatabase(
    world.db,
    async (text) => void lines.push(...text.split('\n')),
    () => {},
  );
  await emptyDatabase(world.db, {});
  await importDatabase(world.db, Readable.from(lines), () => {}, MIGRATION_TOOLS);

  expect(await shelf.find('troll dragon wyrm')).toEqual(['A troll lives here.']);
  await world.pass(MINUTE);
  expect(await world.api.get(shelf.path)).toMatchObject({
    documents: 3,
    passages: 302,
    personaIds: [expect.any(String)],
  });
  expect(await shelf.find('wyrm')).toEqual(['So does a wyrm.']);
});

test('a deleted collection is gone at once, and leaves nothing behind', async () => {
  const lore = JSON.stringify({ entries: { 0: { key: ['wyrm'], content: 'It sleeps.' } } });
  const shelf = await makeCollection(world, 'x', { 'a.md': sections('dragon', 1100), 'lore.json': lore });
  await shelf.put('b.md', 'This is never read.');
  await world.api.delete(shelf.path);
  expect((await world.api.raw('GET', shelf.path)).status).toBe(404);

  await world.api.post('/v1/collections', { id: 'x' });
  expect(await shelf.find('dragon')).toEqual([]);
  await world.api.delete(shelf.path);
  await world.pass();
  expect(await rowsLeft('collections', 'search_indexes', 'steps')).toEqual([]);
});
