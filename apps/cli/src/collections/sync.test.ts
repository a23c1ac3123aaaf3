import { cpSync, mkdirSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Document, LIMITS, type Persona } from '@kith/contracts';
import { TEST_KEY } from '@kith/fixtures/api';
import { Installation } from '@kith/fixtures/installation';
import { kith, ROOT } from '@kith/fixtures/kith';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Change } from './plan.ts';

let installation: Installation;
beforeAll(async () => {
  installation = await Installation.launch({ mode: 'embedded' });
});
afterAll(() => installation.remove());

async function run(...args: string[]): Promise<{ code: number | string; out: string; err: string }> {
  const child = kith(args, installation.folder, { KITH_URL: installation.api.url, KITH_API_KEY: TEST_KEY });
  const streams = { out: '', err: '' };
  child.process.stdout?.on('data', (chunk) => (streams.out += chunk));
  child.process.stderr?.on('data', (chunk) => (streams.err += chunk));
  return { code: await child.exited, ...streams };
}

async function sync(...args: string[]): Promise<{ code: number | string; actions: string[]; detail: string }> {
  const { code, out, err } = await run('collections', 'sync', ...args, '--json');
  const changes: Change[] = out ? JSON.parse(out).changes : [];
  const detail = code === 0 ? '' : JSON.parse(err.trim().split('\n').at(-1) ?? '').detail;
  return { code, actions: changes.map(({ action, name }) => `${action} ${name}`), detail };
}

function write(folder: string, files: Record<string, string>): string {
  const path = join(installation.folder, folder);
  mkdirSync(path, { recursive: true });
  for (const [name, content] of Object.entries(files)) writeFileSync(join(path, name), content);
  return path;
}

const documentsIn = (id: string): Promise<Document[]> => installation.api.all(`/v1/collections/${id}/documents`);

test('the tutor of examples/knowledge reads its course, and its secret only once the key comes up', async () => {
  const { model } = installation;
  const synced = await run('collections', 'sync', `${ROOT}examples/knowledge/astronomy`);
  expect(synced).toMatchObject({ code: 0, out: expect.stringContaining('Changes made in astronomy: 4.') });
  expect(await run('personas', 'import', `${ROOT}examples/knowledge/tutor.yaml`)).toMatchObject({ code: 0 });

  async function promptFor(text: string): Promise<string> {
    expect(await run('send', 'sky-tutor', text, '--wait')).toMatchObject({ code: 0 });
    return JSON.stringify(await model.calls.find(({ pending }) => pending.includes(text)));
  }
  const first = await promptFor('What is a lunar eclipse, and is the last lesson a surprise?');
  expect(first).toContain("Earth's shadow");
  expect(first).not.toContain("Saturn's rings");
  expect(await promptFor('Do we visit the observatory?')).toContain("Saturn's rings");

  expect((await run('collections', 'search', 'astronomy', 'lunar', 'eclipse')).out).toMatch(
    /^lessons\/moon\.md · The Moon.*\n {4}\S/,
  );
  expect((await run('collections')).out).toMatch(/astronomy +- +en +4 +\d+ +sky-tutor/);
  expect(await run('collections', 'delete', 'astronomy')).toMatchObject({
    code: 1,
    err: expect.stringContaining('sky-tutor'),
  });
  expect(await run('simulate', `${ROOT}examples/knowledge/tutor.yaml`, '--days', '1')).toMatchObject({
    code: 0,
    err: expect.stringContaining('astronomy'),
  });
});

test('only what differs is uploaded, and a document with no file goes only with --prune', async () => {
  const folder = write('rules', { 'a.md': 'Alpha.', 'b.md': 'Beta.', 'c.txt': 'Gamma.', 'map.png': '' });
  const created = ['create a.md', 'create b.md', 'create c.txt', 'skipped map.png'];
  expect((await sync('rules', '--dry-run')).actions).toEqual(created);
  expect((await installation.api.raw('GET', '/v1/collections/rules')).status).toBe(404);
  expect(await sync('rules/', '--locale', 'de')).toMatchObject({ code: 0, actions: created });
  expect((await sync('rules', '--locale', 'fr')).detail).toContain('has the locale de');
  const [untouched] = await documentsIn('rules');

  write('rules', { 'b.md': 'Beta again.' });
  rmSync(join(folder, 'c.txt'));
  expect((await sync('rules')).actions).toEqual(['unchanged a.md', 'update b.md', 'skipped map.png', 'unlisted c.txt']);
  expect((await sync('rules', '--prune', '--dry-run')).actions).toContain('delete c.txt');
  expect(await documentsIn('rules')).toHaveLength(3);
  expect((await sync('rules', '--prune')).actions).toContain('delete c.txt');
  expect(await documentsIn('rules')).toMatchObject([untouched, { name: 'b.md', status: 'ready' }]);

  expect(await run('collections', 'delete', 'rules')).toMatchObject({ code: 0, out: 'Deleted rules.\n' });
});

test('each file that fails is named with its cause, the others go through, and nothing is pruned', async () => {
  const lore = JSON.stringify({ entries: { 0: { key: ['mill'], content: 'The mill is haunted.' } } });
  const folder = write('town', { 'lore.json': lore, 'old.md': 'Old.' });
  await sync('town');
  rmSync(join(folder, 'old.md'));
  write('town', { 'lore.json': lore.slice(0, 20), 'huge.pdf': '', 'new.md': 'New.' });
  truncateSync(join(folder, 'huge.pdf'), 200 * LIMITS.fileBytes);
  for (const good of ['create new.md', 'unchanged new.md'])
    expect(await sync('town', '--prune')).toEqual({
      code: 1,
      actions: ['failed huge.pdf', 'failed lore.json', good, 'unlisted old.md'],
      detail: expect.stringMatching(
        /\nhuge\.pdf: .*20 MB\.\nlore\.json: .*JSON.* An earlier version is still in use\.$/,
      ),
    });
  write('town', { 'lore.json': lore });
  rmSync(join(folder, 'huge.pdf'));
  expect(await sync('town', '--prune')).toMatchObject({ code: 0, actions: expect.arrayContaining(['delete old.md']) });
  expect((await documentsIn('town')).map(({ status }) => status)).toEqual(['ready', 'ready']);
});

test('an empty or a wrong folder does not wipe a collection', async () => {
  write('handbook', { 'README.md': 'Read me.', 'pay.md': 'Pay.', 'leave.md': 'Leave.' });
  write('empty', {});
  write('wrong', { 'README.md': 'Another project.' });
  await sync('handbook');
  const before = await documentsIn('handbook');
  expect((await sync('empty', '--id', 'handbook', '--prune', '--force')).detail).toContain('has no document');
  expect((await sync('wrong', '--id', 'handbook', '--prune', '--yes')).detail).toContain('lacks 2 of the 3 documents');
  expect(await documentsIn('handbook')).toEqual(before);
  await sync('wrong', '--id', 'handbook', '--prune', '--force');
  expect(await documentsIn('handbook')).toHaveLength(1);
});

test("no file's name or passage can forge a line or drive the terminal", async () => {
  const forged = 'x\nFORGED\r\u001b[2J\u009b2J\u2028\u202e';
  write('odd', { [`${forged}.txt`]: `walrus ${forged}`, [`${forged}.json`]: '{', [`${forged}.png`]: '' });
  for (const args of [
    ['sync', 'odd'],
    ['search', 'odd', 'walrus'],
  ]) {
    const { out, err } = await run('collections', ...args);
    expect(out).toContain('FORGED');
    expect(out + err).not.toMatch(/^FORGED|[^\P{Cc}\n]|[\u2028\u202e]/mu);
  }
});

test("apply follows a persona file's collections, and changes nothing if one does not exist", async () => {
  const { api } = installation;
  const apply = async (collections: string): Promise<string> => {
    write('fleet', { 'guide.yaml': `displayName: Guide\nseed: A guide.\n${collections}` });
    const { out, err } = await run('personas', 'apply', 'fleet');
    return out + err;
  };
  const attached = async (): Promise<string[]> => (await api.get<Persona>('/v1/personas/guide')).collections;
  write('fleet', { 'first.yaml': 'displayName: First\nseed: Comes first.' });
  expect(await apply('collections: [maps]')).toMatch(/guide\.yaml: .*"maps".*collections sync/s);
  expect((await api.raw('GET', '/v1/personas/first')).status).toBe(404);

  cpSync(`${ROOT}examples/knowledge/astronomy/lessons`, join(installation.folder, 'maps'), { recursive: true });
  await sync('maps');
  await api.post('/v1/collections', { id: 'atlas' });
  await apply('collections: [maps, atlas]');
  expect((await attached()).toSorted()).toEqual(['atlas', 'maps']);
  expect(await apply('collections: [maps, atlas]')).toMatch(/unchanged +guide/);
  expect(await apply('')).toMatch(/update +guide +collections/);
  expect(await attached()).toEqual([]);
  expect(await apply('collections: []')).toMatch(/unchanged +guide/);
});
