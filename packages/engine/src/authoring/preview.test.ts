import { MINUTE } from '@kith/contracts';
import { Api } from '@kith/fixtures/api';
import { useWorld } from '@kith/fixtures/world';
import { TABLES } from '@kith/store';
import { Raw } from '@kith/testkit';
import { expect, test } from 'vitest';

const world = useWorld();

const STATE = { type: 'object', properties: { closeness: { type: 'integer', maximum: 5, default: 0 } } };
const preview = (id, body) => world.api.post(`/v1/personas/${id}/preview`, { text: 'where is the key?', ...body });
const textOf = ({ prompt }) => prompt.map(({ content }) => content).join('\n');

async function ready(settings) {
  const id = await world.api.persona(settings);
  await world.api.post(`/v1/personas/${id}/memories`, { text: 'The key is under the mat.' });
  await world.pass();
  return id;
}

async function everything() {
  const tables = TABLES.filter((table) => table !== 'usage_log');
  return Promise.all(tables.map((table) => world.db.query(`select to_jsonb(t) as row from ${table} t`)));
}

test('a preview shows the prompt that a turn then sends, in a new chat and in one with a past', async () => {
  const id = await ready({
    state: STATE,
    prompt: { postHistory: 'Be brief, {{user}}.' },
    examples: [{ persona: ['yo'] }],
  });
  await world.api.put(`/v1/personas/${id}/actions/hand_off`, {});
  const first = await preview(id, { userName: 'Ana' });
  expect([world.model.named('reply'), first.reply, textOf(first)]).toEqual([
    [],
    undefined,
    expect.stringContaining('mat'),
  ]);
  const { conversationId } = await world.api.say(id, 'where is the key?', { userName: 'Ana' });
  await world.pass(MINUTE);
  await world.api.patch(`/v1/conversations/${conversationId}`, { state: { closeness: 3 } });
  const second = await preview(id, { conversationId });
  await world.api.say(id, 'where is the key?');
  await world.pass();
  expect([first.prompt, second.prompt]).toEqual(world.model.named('reply').map(({ body }) => body.messages));
});

test('a reply uses unsaved changes, and stores nothing but usage that is no user’s', async () => {
  const id = await ready({ state: STATE, variants: { warm: { weight: 1, sampling: { topP: 0.5 } } } });
  const { conversationId } = await world.api.say(id, 'hi');
  await world.pass();
  const before = await everything();
  world.model.scripts.reply = () => ({ reply: ['arr', 'under the mat'], state: [{ closeness: 1 }] });
  const changes = { prompt: { manner: 'Speak like a pirate.' }, sampling: { temperature: 1.5 } };
  expect(await preview(id, { conversationId, changes, reply: true })).toMatchObject({
    reply: ['arr', 'under the mat'],
    state: { closeness: 1 },
    usage: { inputTokens: 100 },
    warnings: [],
  });
  const { prompt, body } = world.model.named('reply').at(-1);
  expect([prompt, body.temperature, body.top_p]).toEqual([expect.stringContaining('pirate'), 1.5, 0.5]);
  expect(await everything()).toEqual(before);
  expect(await world.api.all('/v1/usage?purpose=conversation&groupBy=user,variant')).toMatchObject([
    { userId: 'ana', variant: 'warm', calls: 1 },
    { userId: null, variant: null, calls: 1 },
  ]);
});

test('a preview of a new name says where the old one stays', async () => {
  const id = await ready({ displayName: 'Mina', seed: '{{char}} is a florist.', biography: 'Mina grew up in Busan.' });
  expect((await preview(id, { changes: { displayName: 'Noor' } })).warnings).toEqual([
    'The biography still has the old name.',
  ]);
  expect((await preview(id, { changes: { displayName: 'Mina Park' } })).warnings).toEqual([]);
});

test('a preview runs no action, and says what does not fit', async () => {
  await world.restart({ promptTokens: 1500 });
  const id = await ready({ prompt: { manner: 'Be odd. '.repeat(900) } });
  await world.api.put(`/v1/personas/${id}/actions/hand_off`, {});
  world.model.scripts.reply = () => ({ action: { name: 'hand_off', arguments: '{}' } });
  const { reply, warnings } = await preview(id, { reply: true });
  expect([reply, await world.api.all('/v1/action-calls')]).toEqual([[], []]);
  expect(warnings).toEqual([expect.stringContaining('no room'), expect.stringContaining('hand_off')]);
});

test("a preview is refused for another persona's conversation, a bad change, a chat key and a failing model", async () => {
  const [id, other] = [await ready(), await ready()];
  const { conversationId } = await world.api.say(other, 'a secret');
  const { key } = await world.api.post('/v1/keys', { role: 'chat' });
  world.model.scripts.reply = () => new Raw(401);
  const codeOf = async (body, api = world.api) =>
    (await api.raw('POST', `/v1/personas/${id}/preview`, { text: 'hi', ...body })).body.code;
  expect([
    await codeOf({ conversationId }),
    await codeOf({ variant: 'constructor' }),
    await codeOf({ changes: { state: { type: 'string' } } }),
    await codeOf({ changes: { models: { conversation: 'nobody/model' } } }),
    await codeOf({}, new Api(world.api.url, key)),
    await codeOf({ reply: true }),
  ]).toEqual(['conversation_not_found', ...Array(3).fill('invalid_request'), 'forbidden', 'model_failed']);
});

test("a spent budget stops a preview's reply, whatever budget the changes name", async () => {
  const id = await ready({ budget: { tokens: 1 } });
  const body = { text: 'hi', reply: true, changes: { budget: null } };
  expect((await world.api.raw('POST', `/v1/personas/${id}/preview`, body)).body.code).toBe('over_budget');
});
