import { DAY, iso, MINUTE } from '@kith/contracts';
import { say, use } from '@kith/fixtures/acting';
import { openChat } from '@kith/fixtures/remembering';
import { START, useWorld } from '@kith/fixtures/world';
import { Raw } from '@kith/testkit';
import { describe, expect, test } from 'vitest';

const world = useWorld();

const SECRET = 'The smuggled rubies lie under the third barrel.';
const LORE = { text: SECRET, keys: ['cellar'] };

/** Names the calls to any model that had the secret in them. */
const leaks = () =>
  world.model.calls.items.filter(({ body }) => JSON.stringify(body).includes('third barrel')).map(({ name }) => name);

async function lastTrace(name) {
  const [turn] = await world.api.all('/v1/turns');
  return (await world.api.get(`/v1/turns/${turn.id}`)).trace.findLast((note) => note.name === name)?.data;
}
const recalled = async () => (await lastTrace('persona.conversation.context.loaded')).memories;

async function importFile(file, query = '') {
  const usual = {
    id: 'odile',
    displayName: 'Odile',
    seed: 'A baker.',
    pace: 'instant',
    routine: [],
    disclosure: 'host',
  };
  await world.api.post(`/v1/personas/import${query}`, { ...usual, ...file });
  await world.pass();
  return openChat(world, { personaId: 'odile' });
}

describe.each(['persona', 'conversation'])("a %s's lore", (owner) => {
  async function open(fact, settings = {}) {
    const chat = await openChat(world, settings);
    const path = `${owner === 'persona' ? `/v1/personas/${chat.personaId}` : chat.path}/memories`;
    const added = await world.api.post(path, fact);
    await world.pass();
    return { ...chat, memories: path, added, change: (body) => world.api.patch(`${path}/${added.id}`, body) };
  }

  test.each([false, true])('enters with its key and leaves when the talk moves on (pinned: %s)', async (pinned) => {
    const chat = await open({ ...LORE, pinned });
    world.model.scripts.reply = () => say(`word ${world.model.calls.items.length}`);
    expect(await chat.say('hello', 'any smuggled rubies?')).not.toContain(SECRET);
    expect(await chat.say('what is in the cellars?')).toContain(SECRET);
    expect(await recalled()).toContainEqual(
      expect.objectContaining({ id: chat.added.id, stage: 'lore', key: 'cellar' }),
    );
    expect(await chat.say('really?', 'go on')).toContain(SECRET);
    expect(await chat.say('nice weather')).not.toContain(SECRET);
  });

  test('reaches no model by any other way', async () => {
    const { model } = world;
    const purposes = ['embedding', 'mandatoryMemory', 'contextualMemory', 'image'];
    await world.restart({ models: Object.fromEntries(purposes.map((purpose) => [purpose, 'custom/other'])) });
    model.scripts.embedding = ({ body }) =>
      new Raw(200, { data: body.input.map((_, index) => ({ index, embedding: [1, 0] })) });
    const chat = await open({ ...LORE, pinned: true });
    const persona = `/v1/personas/${chat.personaId}`;
    await world.api.post(chat.memories, { text: `${SECRET} Truly.`, disabled: true, pinned: true });
    for (let n = 0; n < 15; n++) await world.api.post(chat.memories, { text: `Rubies are red, ${n} times over.` });
    await world.api.put(`${persona}/actions/search_memory`, {});
    const answers = [use('search_memory', { query: 'smuggled rubies cellar' })];
    model.scripts.reply = () => answers.shift() ?? say(`word ${model.calls.items.length}`);

    expect(await chat.say('where do the smuggled rubies lie?')).toContain('yourActions');
    await chat.sleep([]);
    await world.api.patch(persona, { seed: 'Mina deals in rubies.' });
    await world.api.post(`${persona}/image`);
    await world.api.post(`${persona}/schedule`, {
      scope: 'day',
      date: iso(START + DAY).slice(0, 10),
      instruction: 'Rubies.',
    });
    await world.api.post(`${chat.path}/openers`, { instruction: 'Talk of rubies.' });
    await world.pass(DAY);
    expect([...new Set(model.calls.items.map(({ name }) => name))]).toEqual(
      expect.arrayContaining([
        'contextual_memories',
        'embedding',
        'image',
        'mandatory_memories',
        'memory_extraction',
        'profile',
        'reply',
        'day_plan',
      ]),
    );
    expect(leaks()).toEqual([]);
    expect((await world.api.get(`${chat.memories}?query=smuggled`)).data).toContainEqual(expect.objectContaining(LORE));
  });

  test('is changed field by field, and becomes a plain fact without its keys', async () => {
    const {
      added,
      change,
      say: tell,
      memories,
    } = await open({ ...LORE, secondaryKeys: ['day'], secondaryLogic: 'not_any' });
    expect(await change({ disabled: true })).toEqual({ ...added, disabled: true });
    expect(await tell('the cellar')).not.toContain(SECRET);
    expect(await change({ disabled: false, keys: ['/vault|crypt/i'] })).toEqual({ ...added, keys: ['/vault|crypt/i'] });
    expect(await tell('the cellar')).not.toContain(SECRET);
    expect(await tell('the Crypt')).toContain(SECRET);
    expect(await tell('by day')).not.toContain(SECRET);
    const reworded = await change({ text: `${SECRET} Hush.` });
    expect(await world.api.all(memories)).toContainEqual(reworded);
    expect(await change({ keys: [] })).not.toHaveProperty('secondaryKeys');
    await tell('rubies');
    expect((await recalled()).find(({ id }) => id === added.id).score).toBeGreaterThan(0);
    expect(await world.db.query('select * from fact_keys')).toEqual([]);
  });

  test.each([{ keys: ['cellar'] }, { disabled: true }])(
    'that gets %j during a draft has the reply written again',
    async (body) => {
      const chat = await open({ text: SECRET });
      world.model.scripts.reply = async ({ prompt }) => {
        await chat.change(body);
        return say(prompt.includes(SECRET) ? 'rubies!' : 'nothing');
      };
      await chat.say('any news?');
      await world.pass(MINUTE);
      expect(await world.api.bubbles(chat.path.split('/').at(-1))).toEqual(['nothing']);
    },
  );

  test('is refused with a key that cannot work, and leaves no key behind when it is forgotten', async () => {
    const { memories, added } = await open({ ...LORE, clientId: 'secret' });
    const fault = async (fields) =>
      (await world.api.raw('POST', memories, { text: 'x', clientId: 'secret', ...fields })).body.errors[0].path;
    expect([await fault({ keys: ['/(?=a)/'] }), await fault({ secondaryKeys: ['a'] })]).toEqual([
      'keys.0',
      'secondaryKeys',
    ]);
    await world.api.delete(`${memories}/${added.id}`);
    expect(await world.db.query('select * from fact_keys')).toEqual([]);
  });
});

test("a key counts in an attachment's description, and in the persona's own message before an opener", async () => {
  const chat = await importFile({ lore: [LORE, { text: 'The attic has bats.', keys: ['attic'] }] });
  world.model.scripts.reply = () => say('I was in the attic');
  const attachments = [{ type: 'image', url: 'https://example.com/a.png', description: 'A dark cellar.' }];
  await world.api.say('odile', 'look', { attachments });
  await world.pass(MINUTE);
  expect(await chat.say()).toContain(SECRET);
  expect(await chat.say()).not.toContain('bats');
  await world.api.post(`${chat.path}/openers`, {});
  await world.pass(MINUTE);
  expect(await chat.say()).toContain('The attic has bats.');
});

test('the offline model tells a secret only with its key', async () => {
  await world.restart({ model: undefined, modelUrl: undefined });
  const chat = await importFile({ lore: [LORE] });
  const told = async () => (await world.api.bubbles(chat.path.split('/').at(-1))).join();
  await chat.say('where do the smuggled rubies lie?');
  expect(await told()).not.toContain('barrel');
  await chat.say('where do the smuggled rubies lie in the cellar?');
  expect(await told()).toContain('barrel');
});

test('an event that got keys is no reason for an opener', async () => {
  const chat = await openChat(world, { openers: true });
  await chat.say('I move something tomorrow');
  await chat.sleep([{ text: SECRET, sources: ['m1'], eventDate: iso(START + DAY).slice(0, 10) }]);
  const [{ id }] = await chat.facts();
  await world.api.patch(`${chat.path}/memories/${id}`, { keys: ['cellar'] });
  const before = leaks();
  await world.pass(4 * DAY);
  expect(await world.db.query('select id from fact_index where follow_up_at is not null')).toEqual([{ id }]);
  expect(leaks()).toEqual(before);
});

test("lore is shared with several personas, fires for no other, and is in a user's export until erasure", async () => {
  const [one, two, other] = [await openChat(world), await openChat(world), await openChat(world)];
  await world.api.post('/v1/memories', { ...LORE, personaIds: [one.personaId, two.personaId] });
  expect(await two.say('the cellar')).toContain(SECRET);
  expect(await other.say('the cellar')).not.toContain(SECRET);
  await world.api.post(`${other.path}/memories`, { text: 'Ana fears bats.', keys: ['attic'] });
  expect(JSON.stringify(await world.api.get('/v1/users/ana/export'))).toContain('"keys":["attic"]');
  await world.api.delete('/v1/users/ana');
  expect(await world.db.query('select * from fact_keys')).toHaveLength(2);
});

test('a fact from the seed takes no keys, and a plain copy that is forgotten takes one with keys along', async () => {
  world.model.scripts.profile = () => ({ biography: 'Born in Busan.', facts: ['She plays the oboe.'] });
  const chat = await openChat(world);
  await world.pass();
  const own = `/v1/personas/${chat.personaId}/memories`;
  const [{ id }] = await world.api.all(own);
  expect((await world.api.raw('PATCH', `${own}/${id}`, { keys: ['music'] })).body.code).toBe('fact_from_seed');
  await world.api.post(`${chat.path}/memories`, LORE);
  await world.api.delete(
    `${chat.path}/memories/${(await world.api.post(`${chat.path}/memories`, { text: SECRET })).id}`,
  );
  expect(await chat.facts()).toEqual([]);
});

test('an export keeps lore apart from `facts`, and a persona that it replaces has the same', async () => {
  const until = iso(START + DAY);
  await importFile({
    facts: ['Plain.', LORE, { text: 'Off.', disabled: true }],
    expiringFacts: [{ text: 'Ajar.', keys: ['door'], until }],
  });
  const file = await world.api.get('/v1/personas/odile/export');
  expect(file).toMatchObject({
    facts: [{ text: 'Plain.' }],
    lore: [LORE, { disabled: true }, { keys: ['door'], until }],
  });
  const chat = await importFile(file, '?replace=true');
  expect((await world.api.get('/v1/personas/odile/export')).lore).toEqual(file.lore);
  expect(await chat.say('the cellar door')).toMatch(/Ajar.*third barrel/);
  await world.pass(DAY);
  expect(await chat.say('the door')).not.toContain('Ajar');
});

test("a card's entry needs its key, and one marked @@dont_activate never enters", async () => {
  const entries = [
    { keys: ['cellar'], content: SECRET },
    { keys: ['cellar'], content: '@@dont_activate\nThe wine is poisoned.' },
  ];
  const card = { spec: 'chara_card_v3', data: { name: 'Odile', description: 'A baker.', character_book: { entries } } };
  await world.api.post('/v1/personas/import?id=odile', card);
  await world.api.patch('/v1/personas/odile', { pace: 'instant', routine: [] });
  const chat = await openChat(world, { personaId: 'odile' });
  expect(await chat.say('hello')).not.toMatch(/barrel|poisoned/);
  expect((await chat.say('the cellar')).match(/barrel|poisoned/g)).toEqual(['barrel']);
});

test('lore is not counted among the memories, and the trace tells what its budget had no room for', async () => {
  await world.restart({ promptMemories: 2 });
  const entry = (n, length) => ({ text: `Entry ${n} ${'of old times '.repeat(length)}`.trim(), keys: [`place${n}`] });
  const small = Array.from({ length: 20 }, (_, n) => entry(n, 1));
  const chat = await importFile({
    lore: [...small, { ...entry(20, 400), pinned: true }, entry(21, 400), entry(22, 400)],
  });
  const prompt = await chat.say(Array.from({ length: 23 }, (_, n) => `place${n}`).join(' '));
  for (const { text } of [...small, entry(20, 400)]) expect(prompt).toContain(text);
  expect(await lastTrace('turn.lore.trimmed')).toMatchObject({
    tokens: 2000,
    cut: { key: 'place22' },
    leftOut: 1,
    firstLeftOut: [{ key: 'place21' }],
  });
});

test('among many entries the one with the key fires, a plain fact is still found, and too many candidates are told', async () => {
  const lore = Array.from({ length: 400 }, (_, n) => ({ text: `Dragon dragon ${n}.`, keys: [`hall ${n}`, 'realm'] }));
  const newer = Array.from({ length: 30 }, (_, n) => `Filler ${n}.`);
  const chat = await importFile({ facts: ['Odile once saw a dragon fly over the old bakery.', ...newer], lore });
  expect(await chat.say('a dragon in hall 377?')).toContain('over the old bakery');
  expect((await recalled()).filter(({ key }) => key)).toMatchObject([{ text: 'Dragon dragon 377.' }]);
  expect(await lastTrace('turn.lore.trimmed')).toBeUndefined();
  await chat.say('the realm');
  expect(await lastTrace('turn.lore.trimmed')).toMatchObject({ tooManyCandidates: true });
});

test('a long fact enters by its start, or around a match, and whole only when it is pinned', async () => {
  const padding = 'Bread needs time. '.repeat(400);
  const chat = await importFile({
    facts: [`Opening words. ${padding}The zeppelin is green. ${padding}Closing words.`],
  });
  const parts = async (text) => (await chat.say(text)).match(/Opening words|zeppelin is green|Closing words/g);
  expect(await parts('nice weather')).toEqual(['Opening words']);
  expect(await parts('and the zeppelin?')).toEqual(['zeppelin is green']);
  const { id } = (await world.api.all('/v1/personas/odile/memories')).find(({ text }) => text.length > 9000);
  await world.api.patch(`/v1/personas/odile/memories/${id}`, { pinned: true });
  expect(await parts('ok')).toHaveLength(3);
});

test('recalled facts keep to their budget, and the trace counts the rest', async () => {
  const chat = await importFile({
    facts: Array.from({ length: 20 }, (_, n) => `Tale ${n}. ${'A zeppelin came. '.repeat(80)}`),
  });
  await chat.say('the zeppelin');
  const tales = (await recalled()).filter(({ text }) => text.includes('zeppelin'));
  expect(tales).toHaveLength(6);
  expect(await lastTrace('turn.facts.trimmed')).toMatchObject({ tokens: 2000, leftOut: 14 });
});
