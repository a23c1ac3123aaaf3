import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { KithClient } from '@kith/client';
import { DAY, iso } from '@kith/contracts';
import { TEST_KEY } from '@kith/fixtures/api';
import { useWorld } from '@kith/fixtures/world';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { apply } from './apply.ts';
import { restore, versions } from './versions.ts';

const world = useWorld();

// The command reads the real clock, so the gateway's must agree with it.
beforeEach(() => world.clock.set(Date.now()));

const dateIn = (days) => iso(world.clock.now() + days * DAY).slice(0, 10);
const special = (title) => ({ blocks: [{ start: '07:00', end: '08:00', activity: 'social', kind: 'special', title }] });
const exportOf = (id) => world.api.get(`/v1/personas/${id}/export`);
const texts = async () => (await world.api.all('/v1/personas/live/memories')).map(({ text }) => text).sort();

async function run(command, ...given) {
  const shown = { notes: [] };
  const kith = new KithClient({ url: world.api.url, apiKey: TEST_KEY });
  const print = (value, text) => Object.assign(shown, { value, text });
  await command({ kith, print, note: (note) => shown.notes.push(note) }, ...given);
  await world.pass();
  return shown;
}

/** Applies a folder with this file as `live`, and gives the fields that differed. */
async function applied(file, options = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'kith-apply-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'live.json'), JSON.stringify({ ...file, id: 'live' }));
  const { value, notes } = await run(apply, folder, { yes: true, ...options });
  return { fields: value.changes[0].fields, notes };
}

async function twoPersonas() {
  const { api, model } = world;
  model.scripts.profile = ({ prompt }) =>
    prompt.includes('pilot')
      ? { biography: 'From Lima.', facts: ['She flies.'] }
      : { biography: 'From Busan.', facts: ['She sails.'] };
  await api.persona({ id: 'live', seed: 'A pilot.' });
  await api.persona({ id: 'staging', greetings: ['hi'], prompt: { manner: 'Be curt.' }, sampling: { topP: 0.5 } });
  await api.post('/v1/personas/staging/memories', { text: 'On sale.', until: iso(world.clock.now() + DAY) });
  await api.post('/v1/personas/live/memories', { text: 'Added here.' });
  await api.put(`/v1/personas/live/schedule/${dateIn(-5)}`, special('Met Jun'));
  await api.put(`/v1/personas/live/schedule/${dateIn(3)}`, special('Launch'));
  await world.pass();
}

test('an export applied over another persona makes it the same person with no model call, and keeps what it had besides', async () => {
  await twoPersonas();
  const [file, calls] = [await exportOf('staging'), world.model.calls.items.length];
  expect((await applied(file)).fields).toEqual(['seed', 'greetings', 'prompt', 'sampling', 'facts', 'generated']);
  const { id, version, memorySpace, ...staging } = await world.api.get('/v1/personas/staging');
  expect(await world.api.get('/v1/personas/live')).toMatchObject(staging);
  expect(world.model.calls.items).toHaveLength(calls);
  expect(await texts()).toEqual(['Added here.', `On ${dateIn(-5)}, Mina: Met Jun`, 'On sale.', 'She sails.']);
  expect((await exportOf('live')).generated).toMatchObject({ days: [{ date: dateIn(3), manual: true }] });
  expect((await applied(file)).fields).toEqual([]);
});

test('with --prune, the persona keeps nothing that the file lacks', async () => {
  await twoPersonas();
  const { notes } = await applied(await exportOf('staging'), { prune: true });
  expect(await texts()).toEqual(['On sale.', 'She sails.']);
  expect(notes.join()).toMatch(/Facts .* deleted: 3.*days .* deleted: 1/);
});

test("a persona's own new days are no difference, and a hand-written day of the file is one until it is applied", async () => {
  await twoPersonas();
  await world.api.delete('/v1/personas/live');
  await applied(await exportOf('staging'));
  world.model.scripts.day_plan = () => special('Planned here');
  await world.api.post('/v1/personas/live/schedule', { scope: 'day' });
  await world.api.put(`/v1/personas/staging/schedule/${dateIn(4)}`, special('Fair'));
  await world.pass();
  const file = await exportOf('staging');
  expect([(await applied(file)).fields, (await applied(file)).fields]).toEqual([['days'], []]);
  expect((await exportOf('live')).generated.days.map(({ manual }) => manual)).toEqual([false, true]);
});

test('a file whose seed was edited by hand is applied once, and an expired fact is no difference', async () => {
  await twoPersonas();
  const file = {
    ...(await exportOf('live')),
    seed: 'A sailor.',
    expiringFacts: [{ text: 'Over.', until: '2020-01-01 00:00:00+00:00' }],
  };
  const [first, second] = [await applied(file), await applied(file)];
  expect([first.fields, second.fields, second.notes]).toEqual([['seed'], [], [expect.stringContaining('out of date')]]);
});

test("a change of a fact's keys in the file is applied once", async () => {
  const fileWith = (fields) => ({ displayName: 'Mina', seed: 'A pilot.', facts: [{ text: 'A door.', ...fields }] });
  await applied(fileWith({ keys: ['cellar'] }));
  expect((await applied(fileWith({ keys: ['cellar'], disabled: false }))).fields).toEqual([]);
  expect((await applied(fileWith({ keys: ['attic'] }))).fields).toEqual(['facts']);
  expect(await exportOf('live')).toMatchObject({ facts: [], lore: [{ text: 'A door.', keys: ['attic'] }] });
});

test('versions are listed, compared and restored', async () => {
  await world.api.persona({ id: 'mina', seed: 'A florist.\nFrom Busan.' });
  await world.pass();
  const { version } = await world.api.patch('/v1/personas/mina', { seed: 'A florist.\nFrom\u001b Lima.' });
  await world.pass();
  expect((await run(versions, 'mina', String(version), {})).text.split('\n').slice(2)).toEqual([
    'seed',
    '- From Busan.',
    String.raw`+ From\u001b Lima.`,
  ]);
  expect((await run(restore, 'mina', '1')).text).toBe(`Restored version 1 of mina as version ${version + 1}.`);
  expect((await run(versions, 'mina', undefined, {})).text).toMatch(
    /^VERSION +AT +CAUSE +CHANGED\n.*restored from 1 +seed\n/,
  );
  await expect(run(restore, 'mina', 'last')).rejects.toThrow('version: Must be a whole number');
});
