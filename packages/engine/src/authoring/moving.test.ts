import { randomBytes } from 'node:crypto';
import { DAY, HOUR, iso, MINUTE, PersonaFile } from '@kith/contracts';
import { START, useWorld } from '@kith/fixtures/world';
import { Raw } from '@kith/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { getImage, importPersona } from '../index.ts';

const world = useWorld();

const WORK = { start: '09:00', end: '17:00', activity: 'work', title: 'Shop' };
const SLEEP = { start: '23:00', end: '07:00', activity: 'sleep' };
const special = (title) => ({ start: '07:30', end: '08:30', activity: 'social', kind: 'special', title });

/** More facts match the test's message equally well than a prompt has room for. */
const ALIKE = Array.from({ length: 40 }, (_, n) => `She grows tulips ${1000 + ((n * 7) % 40)}.`);

const GIVEN = {
  id: 'staging',
  displayName: 'Zoë: "Z"',
  seed: '  A florist.\n\n- not: a list # nor a comment\n',
  hints: { values: 'no', likes: ['0x1F', '~'] },
  examples: [
    { user: 'null', persona: ['1e3', ' lol ', '*waves* {{user}}\t🙂', 'a\r\nb\u00a0'] },
    { persona: ['true'] },
  ],
  greetings: ['---'],
  prompt: { manner: '{{original}}\n  Indented.\n\n', scenario: '2027-03-01', note: { text: '>', depth: 0 } },
  rules: ['007'],
  sampling: { temperature: 0.7, topP: 1e-7, maxTokens: 200 },
  variants: { 1: { weight: 0, sampling: { temperature: 1 } }, null: { weight: 0, prompt: { manner: '' } } },
  state: {
    type: 'object',
    properties: { trust: { type: 'number', default: 0.5 }, mood: { type: 'string', enum: ['1', 'no'], default: '1' } },
  },
  style: { speed: 1.25 },
  timezone: 'Asia/Seoul',
  routine: null,
};

const add = (id, fact) => world.api.post(`/v1/personas/${id}/memories`, fact);
const exportOf = (id, format = 'json') => world.api.get(`/v1/personas/${id}/export?format=${format}`);
const texts = async (id) => (await world.api.all(`/v1/personas/${id}/memories`)).map(({ text }) => text);
const calls = () => world.model.calls.items.length;

/** Makes a persona that has lived for a while, with its kinds of facts stored in turns. */
async function staging() {
  const { api, model } = world;
  const path = '/v1/personas/staging';
  model.scripts.profile = () => ({
    biography: 'Born in Busan.\nLeft at 19.',
    facts: [{ text: 'She plays the oboe.', topics: ['music'] }, ...ALIKE],
    textingStyle: 'Dry.',
    workday: [WORK, SLEEP],
    dayOff: [SLEEP],
  });
  model.scripts.day_plan = () => ({ blocks: [{ ...WORK, title: 'Wedding order' }, SLEEP] });
  model.scripts.month_outline = () => ({ days: [] });
  await api.persona(GIVEN);
  await add('staging', { text: 'Zinnias sell best.', pinned: true, clientId: 'z' });
  await world.pass(MINUTE);
  await api.put(`${path}/schedule/2027-02-20`, { blocks: [special('Met Jun')] });
  await add('staging', { text: 'Closed this week.', until: iso(START + 5 * DAY), pinned: true });
  await add('staging', { text: 'Expired.', until: iso(START + 2 * MINUTE) });
  await world.pass(MINUTE);
  await api.put(`${path}/schedule/2027-03-02`, { blocks: [special('Auction'), { ...SLEEP, description: 'Deep.' }] });
  await add('staging', { text: 'Asters wilt fast.', pinned: true });
  await add('staging', { text: 'The van is blue.', topics: ['tulips'] });
  const oboe = (await api.all(`${path}/memories`)).find(({ text }) => text.includes('oboe'));
  await api.patch(`${path}/memories/${oboe.id}`, { pinned: true });
  await api.post(`${path}/schedule`, { scope: 'month' });
  await world.pass(MINUTE);
}

/** Gives all that the model is sent for a new user's first message. */
async function requestOf(id) {
  await world.api.say(id, 'do you grow tulips?', { userId: 'newcomer', userName: 'Ana' });
  await world.pass();
  return JSON.stringify(world.model.named('reply').at(-1).body);
}

test.each(['json', 'yaml'])(
  'an export in %s imports ready, with no model call, and gives the same prompt',
  async (format) => {
    await staging();
    const before = calls();
    const copy = await world.api.post('/v1/personas/import?id=copy', await exportOf('staging', format));
    await world.pass(HOUR);
    const { id, version, createdAt, memorySpace, ...original } = await world.api.get('/v1/personas/staging');
    expect(copy).toMatchObject({ ...original, status: 'ready', version: 1, warnings: [] });
    expect(calls()).toBe(before);
    expect(await world.api.all('/v1/events?personaId=copy')).toMatchObject([{ type: 'persona.ready' }]);
    expect(await exportOf('copy')).toEqual({ ...(await exportOf('staging')), id: 'copy' });
    expect(await world.api.all('/v1/personas/copy/schedule')).toHaveLength(31);

    const request = await requestOf('staging');
    expect(request).toMatch(/Born in Busan.*Wedding order.*Auction.*oboe.*Zinnias.*Closed this week.*Asters.*Met Jun/);
    expect(await requestOf('copy')).toBe(request);
  },
);

test('the top of an export is what was given, and stays readable for the first release', async () => {
  await staging();
  const file = await exportOf('staging');
  expect(file).toMatchObject({ ...GIVEN, kith: 1, biography: null, expiringFacts: [{ text: 'Closed this week.' }] });
  expect(file.facts).toEqual([
    { text: 'Zinnias sell best.', topics: [], pinned: true, clientId: 'z' },
    { text: 'Asters wilt fast.', topics: [], pinned: true },
    { text: 'The van is blue.', topics: ['tulips'], pinned: false },
  ]);
  const newer = await world.api.raw('POST', '/v1/personas/import?id=b', { ...file, upgradeKithIfUnknown: 5 });
  expect(newer.body.detail).toContain('Upgrade Kith');
});

test("a special block's fact stays hidden until it ends, and one that was forgotten does not travel", async () => {
  await staging();
  const met = (await world.api.all('/v1/personas/staging/memories')).find(({ text }) => text.includes('Met Jun'));
  await world.api.delete(`/v1/personas/staging/memories/${met.id}`);
  await world.api.post('/v1/personas/import?id=copy', await exportOf('staging'));
  expect((await texts('copy')).join()).not.toMatch(/Auction|Met Jun/);
  await world.pass(DAY);
  expect((await texts('copy')).join()).toContain('Auction');
});

test.each([
  [{ seed: 'A pilot.' }, 'The seed was edited'],
  [{ hints: {} }, 'The hints were edited'],
])('after the edit %j of a file, its generated parts stay until they are revised', async (change, warning) => {
  await staging();
  const file = await exportOf('staging');
  expect(await world.api.post('/v1/personas/import?id=copy', { ...file, ...change })).toMatchObject({
    status: 'preparing',
    biography: file.generated.biography,
    warnings: [expect.stringContaining(warning)],
  });
  const [{ madeFrom }] = await world.db.query('select made_from from profiles where made_from is not null');
  expect([madeFrom.seed, madeFrom.hints]).toEqual([GIVEN.seed, GIVEN.hints]);
  world.model.scripts.profile = () => ({ biography: 'Revised.', facts: [] });
  await world.pass();
  expect(await world.api.get('/v1/personas/copy')).toMatchObject({ status: 'ready', biography: 'Revised.' });
});

test('a file that lost its given routine, or is of a persona that failed, is prepared with a warning', async () => {
  await world.api.persona({ id: 'free' });
  await world.pass();
  world.model.scripts.profile = () => new Raw(401);
  await world.api.persona({ id: 'failed' });
  await world.pass();
  for (const [file, warning] of [
    [{ ...(await exportOf('free')), id: 'a', routine: null }, 'The routine was removed'],
    [{ ...(await exportOf('failed')), id: 'b' }, 'had not been prepared'],
  ])
    expect(await world.api.post('/v1/personas/import', file)).toMatchObject({
      status: 'preparing',
      warnings: [expect.stringContaining(warning)],
    });
});

test.each([
  [{ facts: [{ text: 'a', origin: 'sleep' }] }, 'generated.facts.0.origin'],
  [{ facts: Array(5001).fill({ text: 'a' }) }, 'generated.facts'],
  [{ days: [{ date: '2027-03-01' }, { date: '2027-03-01' }] }, 'generated.days'],
  [{ factDates: ['yesterday'] }, 'generated.factDates.0'],
])('a bad generated section is refused by the name of its field: %#', async (generated, path) => {
  const { body } = await world.api.raw('POST', '/v1/personas/import', { displayName: 'A', seed: 'B.', generated });
  expect(body.errors).toMatchObject([{ path }]);
});

test("a day's longest fact travels, and a persona with more days than a file takes is refused with the limit", async () => {
  await world.api.persona({ id: 'a' });
  const blocks = [{ ...special('t'.repeat(500)), description: 'd'.repeat(16_000) }];
  await world.api.put('/v1/personas/a/schedule/2027-03-01', { blocks });
  await world.api.post('/v1/personas/import?id=b', await exportOf('a'));
  expect(await texts('b')).toEqual(await texts('a'));
  await world.db.query(
    "insert into plans select key, date '2028-01-01' + n, '[]', false from personas, generate_series(1, 1000) n",
  );
  expect((await world.api.raw('GET', '/v1/personas/a/export')).body).toMatchObject({
    status: 413,
    detail: expect.stringContaining('1000 days'),
  });
});

async function production() {
  world.model.scripts.profile = () => ({ biography: 'Born in Lima.', facts: ['She flies.'] });
  await world.api.persona({ id: 'live', seed: 'A pilot.' });
  await add('live', { text: 'Only here.', clientId: 'z' });
  await world.api.put('/v1/personas/live/schedule/2027-03-01', { blocks: [{ ...WORK, end: '10:00' }] });
  const { conversationId } = await world.api.say('live', 'hi');
  await world.pass();
  return conversationId;
}

const replace = (file, headers) => world.api.raw('POST', '/v1/personas/import?id=live&replace=true', file, headers);

test('a replaced persona gives the prompt of the export with no model call, keeps its chats, and can go back', async () => {
  const conversationId = await production();
  await staging();
  const before = calls();
  expect((await replace(await exportOf('staging'), { 'if-match': '"2"' })).body).toMatchObject({
    version: 3,
    status: 'ready',
  });
  await world.pass();
  expect([calls(), await world.api.bubbles(conversationId)]).toEqual([before, ['re: hi']]);
  expect(await requestOf('live')).toBe(await requestOf('staging'));
  expect(await world.db.query("select from facts where statement in ('Only here.', 'She flies.')")).toEqual([]);
  expect((await world.api.get('/v1/personas/live/versions/3')).cause).toBe('imported');

  expect((await world.api.post('/v1/personas/live/versions/2/restore')).biography).toBe('Born in Lima.');
  expect(await texts('live')).toContain('She flies.');
});

test('a file with no generated section replaces a persona too, and the answer counts what was lost', async () => {
  await production();
  await world.api.patch('/v1/personas/live', { paused: true });
  expect((await replace({ displayName: 'Ida', seed: 'A baker.' })).body).toMatchObject({
    status: 'preparing',
    biography: null,
    paused: true,
    warnings: [
      expect.stringMatching(/^Facts .* deleted: 1/),
      expect.stringMatching(/^Hand-written days .* deleted: 1/),
    ],
  });
  world.model.scripts.profile = () => ({ facts: ['She bakes.'] });
  await world.pass();
  expect(await texts('live')).toEqual(['She bakes.']);
});

test('replacing creates a persona that is missing, unless If-Match names a version', async () => {
  const file = { displayName: 'Ida', seed: 'A baker.' };
  const statuses = [
    await replace(file, { 'if-match': '1' }),
    await replace(file),
    await replace(file, { 'if-match': '7' }),
  ];
  expect(statuses.map(({ status }) => status)).toEqual([412, 201, 412]);
});

test('a replacement that fails at its very end changes nothing, and what it stored is erased', async () => {
  await production();
  const before = await exportOf('live');
  await world.db.query("alter table persona_versions add constraint trap check (cause <> 'imported')");
  onTestFinished(() => world.db.query('alter table persona_versions drop constraint trap'));
  const facts = Array.from({ length: 200 }, (_, n) => `Staged ${n}.`);
  expect((await replace({ displayName: 'Ida', seed: 'A baker.', facts })).status).toBe(500);
  await world.pass(2 * HOUR);
  expect(await exportOf('live')).toEqual(before);
  expect(await world.db.query("select from facts where statement like 'Staged%'")).toEqual([]);
});

test("a replacement brings its file's picture, and leaves the stored one if it has none", async () => {
  const file = PersonaFile.parse({ id: 'mina', displayName: 'Mina', seed: 'A florist.', routine: [] });
  const [first, second] = [randomBytes(3.5 * 2 ** 20), randomBytes(2.5 * 2 ** 20)];
  for (const picture of [first, second, null])
    await importPersona(world.engine, { file, picture, warnings: [] }, { replace: true });
  await world.pass(2 * HOUR);
  expect(second.equals((await getImage(world.engine, 'mina')).bytes)).toBe(true);
  expect(await world.db.query('select from image_parts')).toHaveLength(2);
});
