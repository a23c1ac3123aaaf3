import { DAY, HOUR, iso, TRIGGER_LIMITS } from '@kith/contracts';
import { Api } from '@kith/fixtures/api';
import { emptyDatabase } from '@kith/fixtures/database';
import { tablesWith } from '@kith/fixtures/dump';
import { TestRoom } from '@kith/fixtures/rooms';
import { START, useWorld } from '@kith/fixtures/world';
import { exportDatabase, importDatabase } from '@kith/store';
import { expect, test } from 'vitest';
import { prune } from '../api/fleet.ts';

const world = useWorld();

const daily = { cron: '0 9 * * *', text: 'ping' };
const chatOf = async (personaId) => (await world.api.post('/v1/conversations', { personaId, userId: 'ana' })).id;
const post = (body, api = world.api) => api.raw('POST', '/v1/triggers', body);
const keyed = async (settings) => new Api(world.api.url, (await world.api.post('/v1/keys', settings)).key);

test('a bad trigger is refused with its cause', async () => {
  const room = await TestRoom.of(world.api, ['mina']);
  const conversationId = await chatOf('mina');
  const cases = [
    [{ personaId: 'mina' }, /exactly one of conversationId/],
    [{ afterSilenceSeconds: 60 }, /exactly one of cron/],
    [{ instruction: 'x' }, /exactly one of text/],
    [{ cron: '0 0 31 2 *' }, /cron: Never occurs/],
    [{ cron: undefined, at: iso(START - 2 * HOUR) }, /at: Is in the past/],
    [{ timezone: 'Mars/Olympus' }, /timezone: Must be user, persona or/],
    [{ text: undefined, story: 'none' }, /no story/],
    [{ speaker: 'mina' }, /Only for a room/],
    [{ conversationId: undefined, roomId: room.id, speaker: 'theo' }, /no persona with the id "theo"/],
    [{ conversationId: undefined, personaId: 'mina', consent: { by: 'user' } }, /consent: Not for a whole persona/],
    [{ conversationId: 'con_0' }, /no conversation/],
  ];
  for (const [fields, why] of cases)
    expect((await post({ conversationId, ...daily, ...fields })).body.detail).toMatch(why);
  expect(await world.api.all('/v1/triggers')).toEqual([]);
});

test('a client id makes one trigger, a change replaces its time and its deed, and a target has a limit', async () => {
  const conversationId = await chatOf(await world.api.persona());
  const named = { conversationId, ...daily, clientId: 'a' };
  const [{ body: first }, { body: second }] = await Promise.all([post(named), post(named)]);
  expect(second).toEqual(first);
  expect((await post({ ...named, text: 'other' })).body.code).toBe('client_id_conflict');
  const changed = await world.api.patch(`/v1/triggers/${first.id}`, { at: iso(START), instruction: 'Say hello.' });
  expect(changed).toMatchObject({ cron: null, text: null, instruction: 'Say hello.', nextAt: iso(START) });

  for (let count = 1; count < TRIGGER_LIMITS.perTarget; count += 1) await post({ conversationId, ...daily });
  expect((await post({ conversationId, ...daily })).body.code).toBe('too_many_triggers');
  await world.pass();
  expect((await post({ conversationId, ...daily })).status).toBe(201);
  expect((await world.api.raw('PATCH', `/v1/triggers/${first.id}`, daily)).body.code).toBe('too_many_triggers');

  world.clock.set(START + 400 * DAY);
  await prune(world.engine, world.engine.config);
  expect((await world.api.all('/v1/triggers')).map(({ cron }) => cron)).toEqual(Array(50).fill(daily.cron));
});

test('a bound key sees only its own, and only an admin reaches a whole persona', async () => {
  const shared = await TestRoom.of(world.api, ['mina', 'theo']);
  const { id: roomId } = await world.api.post('/v1/rooms', { personaIds: ['mina'] });
  const own = [{ personaId: 'mina' }, { conversationId: await chatOf('mina') }, { roomId }];
  const others = [{ personaId: 'theo' }, { conversationId: await chatOf('theo') }, { roomId: shared.id }];
  const bound = await keyed({ role: 'admin', personaIds: ['mina'] });
  const ids = [];
  for (const target of own) ids.unshift((await post({ ...target, ...daily }, bound)).body.id);
  for (const target of others) {
    expect((await post({ ...target, ...daily }, bound)).status).toBe(404);
    const { id } = (await post({ ...target, ...daily })).body;
    expect((await bound.raw('DELETE', `/v1/triggers/${id}`)).status).toBe(404);
  }
  expect((await bound.all('/v1/triggers')).map(({ id }) => id)).toEqual(ids);
  const chat = await keyed({ role: 'chat' });
  expect((await post({ ...own[0], ...daily }, chat)).status).toBe(403);
  expect((await chat.raw('PATCH', `/v1/triggers/${ids[2]}`, { text: 'mine' })).status).toBe(403);
  const mailed = { ...own[1], cron: daily.cron, digest: { emails: ['pat@example.com'] } };
  expect((await post(mailed, chat)).status).toBe(403);
});

test("a user's triggers are exported, and erased with them", async () => {
  const personaId = await world.api.persona();
  const conversationId = await chatOf(personaId);
  await post({ conversationId, ...daily, consent: { by: 'user', note: 'zqx' } });
  await post({ personaId, ...daily });
  await world.pass(DAY);
  const [exported] = (await world.api.get('/v1/users/ana/export')).conversations;
  expect(exported).toMatchObject({
    triggers: [{ consent: { by: 'user' } }],
    triggerOccurrences: [{ outcome: 'fired' }, { outcome: 'fired' }],
  });
  await world.api.delete('/v1/users/ana');
  expect(await world.api.all('/v1/triggers')).toMatchObject([{ personaId, conversationId: null }]);
  expect(await tablesWith(world.db, conversationId, 'zqx')).toEqual([]);
});

test('triggers that wait fire once after an export and an import', async () => {
  const personaId = await world.api.persona({ timezone: 'UTC' });
  const conversationId = await chatOf(personaId);
  for (const target of [{ conversationId }, { personaId }]) await post({ ...target, ...daily });
  const [parts, quiet] = [[], () => {}];
  await exportDatabase(world.db, async (lines) => void parts.push(lines), quiet);
  await emptyDatabase(world.db, {});
  await importDatabase(world.db, parts.join('').split('\n'), quiet, {});
  await world.pass(DAY);
  expect(await world.db.query("select from messages where text = 'ping'")).toHaveLength(2);
});
