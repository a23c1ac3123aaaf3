import { HOUR } from '@kith/contracts';
import { Api } from '@kith/fixtures/api';
import { useWorld } from '@kith/fixtures/world';
import { latch, Raw } from '@kith/testkit';
import { expect, test } from 'vitest';

const world = useWorld();

const texts = () => world.receiver.events.items.map(({ data }) => data.text);
const failing = async () => (await world.api.get('/v1/fleet')).failingWebhooks;
const answer = (...raw) => {
  world.receiver.respond = () => new Raw(...raw);
};

/** Makes an endpoint that has asked for an hour's rest, with three events of two conversations waiting. */
async function backlog() {
  const personaId = await world.api.persona();
  const path = `/v1/webhooks/${await world.api.subscribe(world.receiver, { events: ['message.sent'] })}`;
  answer(503, '', { 'retry-after': '3600' });
  for (const [text, userId] of Object.entries({ a: 'ana', b: 'ana', c: 'ben' })) {
    await world.api.say(personaId, text, { userId });
    await world.pass();
  }
  return path;
}

test('a retry sends what waits at once and in order, even against a Retry-After', async () => {
  const { api } = world;
  const path = await backlog();
  expect([await api.get(path), await failing()]).toMatchObject([{ pendingDeliveries: 3, deadDeliveries: 0 }, 1]);
  answer(200);
  expect(await api.post(`${path}/retry`)).toEqual({ pending: 3 });
  await world.pass();
  expect([texts().length, texts().filter((text) => text !== 're: c')]).toEqual([3, ['re: a', 're: b']]);
  expect([await api.get(path), await failing()]).toMatchObject([{ pendingDeliveries: 0, failingSince: null }, 0]);
  expect(await api.post(`${path}/retry`)).toEqual({ pending: 0 });
});

test('a retry is refused for a disabled or unknown endpoint, and to all but an admin of the fleet', async () => {
  const { api } = world;
  const path = await backlog();
  const retry = async (caller, at = path) => (await caller.raw('POST', `${at}/retry`)).body.code;
  for (const settings of [{ role: 'read' }, { role: 'chat' }, { role: 'admin', personaIds: ['mina'] }])
    expect(await retry(new Api(api.url, (await api.post('/v1/keys', settings)).key))).toBe('forbidden');
  await api.patch(path, { disabled: true });
  expect([await retry(api), await retry(api, '/v1/webhooks/none')]).toEqual(['webhook_disabled', 'webhook_not_found']);
  expect([await api.get(path), await failing()]).toMatchObject([{ pendingDeliveries: 0, deadDeliveries: 3 }, 0]);
});

test('an endpoint that Kith has disabled counts as failing', async () => {
  const path = await backlog();
  answer(410);
  await world.api.post(`${path}/retry`);
  await world.pass();
  expect([await world.api.get(path), await failing()]).toMatchObject([{ disabledReason: 'gone' }, 1]);
});

test("a new URL forgets the old one's failures and Retry-After, and gets what waits", async () => {
  const path = await backlog();
  answer(200);
  expect(await world.api.patch(path, { url: `${world.receiver.url}/new` })).toMatchObject({ failingSince: null });
  expect(await world.db.query('select from deliveries where failing_since is not null')).toEqual([]);
  await world.pass();
  expect(texts()).toHaveLength(3);
});

test('a request under way is left alone by a retry, and does not put off the try at a new URL', async () => {
  const { api, receiver } = world;
  const personaId = await api.persona();
  const path = `/v1/webhooks/${await api.subscribe(receiver, { events: ['message.received'] })}`;
  const refusal = latch();
  receiver.respond = () => refusal.opened.then(() => new Raw(503, '', { 'retry-after': String(HOUR) }));
  await api.say(personaId, 'a');
  const sending = world.step('deliver');
  await receiver.requests.find(Boolean);
  const leased = await world.pending('deliver');
  await api.post(`${path}/retry`);
  expect(await world.pending('deliver')).toEqual(leased);

  await api.patch(path, { url: `${receiver.url}/new` });
  refusal.open();
  await sending;
  answer(200);
  await world.pass();
  expect([texts(), await failing()]).toEqual([['a'], 0]);
});

test('the mask of a password is never stored, and the password goes to no other server', async () => {
  const { api, receiver } = world;
  const urlWith = (login) => receiver.url.replace('//', `//${login}@`);
  const path = `/v1/webhooks/${await api.subscribe(receiver, { url: urlWith('kith:p%40ss') })}`;
  const change = async (url) => [
    (await api.raw('PATCH', path, { url })).status,
    (await world.db.query('select url from endpoints'))[0].url,
  ];
  const { url: shown } = await api.get(path);
  expect(await change(shown)).toEqual([200, urlWith('kith:p%40ss')]);
  const moved = `${urlWith('kith:p%40ss')}/new`;
  expect(await change(`${shown}/new`)).toEqual([200, moved]);
  expect(await change(urlWith('other:***'))).toEqual([400, moved]);
  expect(await change(shown.replace('http:', 'https:'))).toEqual([400, moved]);
  expect(await change(urlWith('kith'))).toEqual([200, urlWith('kith')]);
  expect(await change(shown)).toEqual([400, urlWith('kith')]);
});

test('a replay into a conversation that waits for a retry goes at once', async () => {
  const { api } = world;
  const personaId = await api.persona();
  const path = `/v1/webhooks/${await api.subscribe(world.receiver, { events: ['message.received'] })}`;
  await api.say(personaId, 'a');
  await world.pass();
  answer(503);
  await api.say(personaId, 'b');
  await world.pass();
  world.receiver.reset();
  const { eventId } = (await api.all(`${path}/deliveries`)).at(-1);
  expect(await api.post(`${path}/replay`, { eventId })).toEqual({ replayed: 1 });
  await world.pass();
  expect(world.receiver.requests.items.map(({ event }) => event.data.text)).toEqual(['a', 'b']);
});
