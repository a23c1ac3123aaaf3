import { HOUR, iso, MINUTE, SECOND } from '@kith/contracts';
import { Stage, use } from '@kith/fixtures/acting';
import { Api } from '@kith/fixtures/api';
import { START, useWorld } from '@kith/fixtures/world';
import { latch, Raw } from '@kith/testkit';
import { expect, test } from 'vitest';

const world = useWorld();

async function persona(settings = {}) {
  const id = await world.api.persona({ models: { schedule: 'off', memoryExtraction: 'off' }, ...settings });
  await world.pass();
  return id;
}

const currentTurn = async ({ conversationId }, caller = world.api) =>
  (await caller.get(`/v1/conversations/${conversationId}`)).turn;

/** Gives the wait of the only open turn, after checking that every route tells the same. */
async function waitOf(receipt) {
  const { api } = world;
  const { waiting } = await api.get(`/v1/turns/${receipt.turnId}`);
  const { reason, since } = waiting;
  expect(await api.get('/v1/fleet')).toMatchObject({ openTurns: 1, waiting: [{ reason, since, turns: 1 }] });
  expect(await api.all(`/v1/turns?waiting=${reason}`)).toMatchObject([{ id: receipt.turnId, waiting }]);
  expect(await api.all(`/v1/turns?waiting=${reason === 'pace' ? 'model' : 'pace'}`)).toEqual([]);
  const turn = await currentTurn(receipt);
  expect(turn).toMatchObject({ since, deferred: ['model', 'pace'].includes(reason) ? null : { reason } });
  return { reason, since, until: turn.deferred?.until, typing: turn.typing };
}

test('a turn waits for its pace, types, and then waits for nothing', async () => {
  const receipt = await world.api.say(await persona({ pace: 'human' }), 'hi');
  expect(await waitOf(receipt)).toMatchObject({ reason: 'pace', since: iso(START), typing: false });
  await world.step('recall', 'draft');
  expect(await waitOf(receipt)).toMatchObject({ reason: 'pace', since: iso(world.clock.now()), typing: true });
  await world.api.patch('/v1/fleet', { paused: true });
  expect(await waitOf(receipt)).toMatchObject({ reason: 'paused', typing: false });
  await world.api.patch('/v1/fleet', { paused: false });
  await world.pass(MINUTE);
  expect(await currentTurn(receipt)).toBeNull();
  expect(await world.api.get(`/v1/turns/${receipt.turnId}`)).toMatchObject({ waiting: null, retryable: false });
  expect(await world.api.get('/v1/fleet')).toMatchObject({ openTurns: 0, waiting: [] });
});

test.each(['fleet', 'persona', 'conversation'])("a %s's pause shows and ends before any step runs", async (of) => {
  const personaId = await persona({ pace: 'human' });
  const receipt = await world.api.say(personaId, 'hi');
  const path = { fleet: 'fleet', persona: `personas/${personaId}` }[of] ?? `conversations/${receipt.conversationId}`;
  await world.api.patch(`/v1/${path}`, { paused: true });
  expect(await waitOf(receipt)).toMatchObject({ reason: 'paused', until: null });
  await world.pass(HOUR);
  expect((await waitOf(receipt)).reason).toBe('paused');
  await world.api.patch(`/v1/${path}`, { paused: false });
  expect((await waitOf(receipt)).reason).toBe('pace');
});

test('an outage stays the reason through a second message and through each try', async () => {
  const personaId = await persona();
  world.model.scripts.reply = () => new Raw(503);
  const receipt = await world.api.say(personaId, 'hi');
  await world.pass();
  const outage = { reason: 'model_unavailable', since: iso(START) };
  expect(await waitOf(receipt)).toMatchObject({ ...outage, until: iso((await world.pending('recall')).dueAt) });
  await world.pass(MINUTE);
  await world.api.say(personaId, 'hello?');
  expect(await waitOf(receipt)).toMatchObject(outage);
  await world.step('recall');
  expect(await waitOf(receipt)).toMatchObject({ ...outage, until: null });
});

test('a spent budget stays the reason through a second message and through each check', async () => {
  const personaId = await persona({ budget: { tokens: 200 } });
  await world.api.say(personaId, 'one');
  await world.pass();
  const receipt = await world.api.say(personaId, 'two');
  await world.pass();
  const spent = { reason: 'budget', since: iso(START), until: iso(START + 12 * HOUR) };
  expect(await waitOf(receipt)).toMatchObject(spent);
  await world.pass(20 * MINUTE);
  await world.api.say(personaId, 'hello?');
  expect(await waitOf(receipt)).toMatchObject(spent);
  await world.pass(20 * MINUTE);
  expect(await waitOf(receipt)).toMatchObject(spent);
});

test.each(['offline', 'do_not_disturb'])('a persona that is %s is the reason until it is back', async (mode) => {
  const personaId = await persona({ pace: 'human' });
  await world.api.put(`/v1/personas/${personaId}/availability`, { mode, until: iso(START + HOUR) });
  const receipt = await world.api.say(personaId, 'hi');
  expect(await waitOf(receipt)).toMatchObject({ reason: mode, since: iso(START), until: receipt.expectedAt });
  world.clock.set(Date.parse(receipt.expectedAt) + SECOND);
  expect(await waitOf(receipt)).toMatchObject({ reason: 'model', since: receipt.expectedAt });
});

test('a hanging model shows by the start of its call, which a second message does not move', async () => {
  const personaId = await persona({ pace: 'human' });
  const answer = latch();
  world.model.scripts.reply = () => answer.opened.then(() => ({ messages: ['late'] }));
  const receipt = await world.api.say(personaId, 'hi');
  await world.step('recall');
  const asked = world.clock.now();
  const drafting = world.step('draft');
  await world.model.calls.find(({ name }) => name === 'reply');
  world.clock.set(asked + MINUTE);
  await world.api.say(personaId, 'hello?');
  expect(await waitOf(receipt)).toMatchObject({ reason: 'model', since: iso(asked) });
  answer.open();
  await drafting;
});

test("a turn waits for its action's call", async () => {
  const stage = await new Stage(world).set();
  const turnId = await stage.post('a table?', use('book', { people: 2 }));
  await world.step('recall', 'draft');
  expect(await waitOf({ turnId, conversationId: stage.conversationId })).toMatchObject({ reason: 'action' });
});

test('a turn that hands off is not held by its own pause', async () => {
  const stage = await new Stage(world).set(null);
  await world.api.put('/v1/personas/mina/actions/hand_off', {});
  const turnId = await stage.post('a human, please', use('hand_off', { reason: 'asked' }));
  await world.step('recall', 'draft');
  expect(await world.api.get(`/v1/conversations/${stage.conversationId}`)).toMatchObject({ paused: true });
  expect(await waitOf({ turnId, conversationId: stage.conversationId })).toMatchObject({ reason: 'model' });
});

test('an opener that is booked for later is no stall, even in a pause', async () => {
  const { api } = world;
  const { id } = await api.post('/v1/conversations', { personaId: await persona(), userId: 'ana' });
  const { turnId } = await api.post(`/v1/conversations/${id}/openers`, { at: iso(START + HOUR) });
  await api.patch('/v1/fleet', { paused: true });
  expect((await api.get(`/v1/turns/${turnId}`)).waiting.reason).toBe('pace');
  expect([(await api.get('/v1/fleet')).waiting, await currentTurn({ conversationId: id })]).toEqual([[], null]);
});

test('the fleet counts each reason from its longest wait, and a bound key lists only its own turns', async () => {
  const { api } = world;
  const [first, second] = [await persona(), await persona()];
  await api.patch('/v1/fleet', { paused: true });
  await api.say(first, 'hi');
  await world.pass(MINUTE);
  const { turnId } = await api.say(second, 'hi');
  expect((await api.get('/v1/fleet')).waiting).toEqual([{ reason: 'paused', turns: 2, since: iso(START) }]);
  const bound = new Api(api.url, (await api.post('/v1/keys', { role: 'read', personaIds: [second] })).key);
  expect(await bound.all('/v1/turns?waiting=paused')).toMatchObject([{ id: turnId }]);
  expect((await api.raw('GET', '/v1/turns?waiting=godot')).status).toBe(400);
});

test("every caller sees that a reply failed, and only one that may read turns sees the provider's words", async () => {
  const { api } = world;
  world.model.scripts.reply = () => new Raw(401, { error: { message: 'provider words' } });
  const receipt = await api.say(await persona(), 'hi');
  await world.pass();
  const keyed = async (role) => new Api(api.url, (await api.post('/v1/keys', { role })).key);
  const token = new Api(api.url, (await api.post('/v1/tokens', { userId: 'ana' })).token);
  const failed = (detail) => ({
    id: receipt.turnId,
    state: 'failed',
    since: iso(START),
    typing: false,
    deferred: null,
    failure: { code: 'model_auth', detail },
  });
  for (const caller of [api, await keyed('read')])
    expect(await currentTurn(receipt, caller)).toEqual(failed(expect.stringContaining('provider words')));
  for (const caller of [token, await keyed('chat')])
    expect(await currentTurn(receipt, caller)).toEqual(failed('The reply failed.'));
});
