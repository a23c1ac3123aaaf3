import { DAY, HOUR, MINUTE, SECOND } from '@kith/contracts';
import { useWorld } from '@kith/fixtures/world';
import { latch, NEVER, Raw, Receiver } from '@kith/testkit';
import { expect, onTestFinished, test } from 'vitest';

const world = useWorld();

async function setUp(settings = { events: ['message.sent'] }) {
  const personaId = await world.api.persona();
  await world.pass();
  const path = `/v1/webhooks/${await world.api.subscribe(world.receiver, settings)}`;
  const say = async (text, userId = 'ana') => {
    await world.api.say(personaId, text, { userId });
    await world.pass();
  };
  return { personaId, path, say };
}

const texts = () => world.receiver.events.items.map(({ data }) => data.text);
const statuses = async (path) => (await world.api.all(`${path}/deliveries`)).map(({ status }) => status).reverse();
const refuse = (...answer) => {
  world.receiver.respond = () => new Raw(...answer);
};

/** Retries without the probes in between, which over days would be many thousands. */
async function retryFor(ms) {
  const until = world.clock.now() + ms;
  const times = [];
  for (let step = await world.pending('deliver'); step && step.dueAt <= until; step = await world.pending('deliver')) {
    await world.run(step);
    times.push(world.clock.now());
  }
  world.clock.set(until);
  return times;
}

test('a refused event holds back its own conversation only, and comes again under the same id', async () => {
  const { path, say } = await setUp();
  world.receiver.respond = ({ data }) => new Raw(data.text === 're: a' ? 500 : 200, 'out of disk');
  await say('a');
  await say('b');
  await say('other', 'ben');
  expect(texts()).toEqual(['re: other']);

  world.receiver.respond = () => new Raw(200);
  await world.pass(2 * SECOND);
  expect(texts()).toEqual(['re: other', 're: a', 're: b']);
  const { attempts, eventId } = (await world.api.all(`${path}/deliveries`)).at(-1);
  expect([attempts[0], attempts.at(-1)]).toMatchObject([
    { status: 500, response: 'out of disk' },
    { status: 200, response: null },
  ]);
  expect(world.receiver.requests.items.filter(({ event }) => event.id === eventId)).toHaveLength(attempts.length);
});

test('retries grow from a second to a day; after three days the delivery is dead, and replay revives it', async () => {
  const { path, say } = await setUp();
  refuse(503);
  await say('a');
  const times = [world.clock.now(), ...(await retryFor(4.5 * DAY))];
  const gaps = times.slice(1).map((time, index) => time - times[index]);
  expect(gaps[0]).toBeGreaterThanOrEqual(0.8 * SECOND);
  expect(gaps[0]).toBeLessThanOrEqual(1.2 * SECOND);
  expect(gaps).toEqual(gaps.toSorted((a, b) => a - b));
  expect(gaps.at(-1)).toBe(DAY);
  expect(await statuses(path)).toEqual(['dead']);

  world.receiver.reset();
  await say('b');
  expect(await world.api.post(`${path}/replay`)).toEqual({ replayed: 1 });
  await world.pass();
  expect(texts()).toEqual(['re: b', 're: a']);
});

test('a failing endpoint is probed at least every 30 s, and one success releases its backlog', async () => {
  const { path, say } = await setUp();
  refuse(503);
  for (const user of ['ana', 'ben', 'cy']) await say(user, user);
  await retryFor(6 * HOUR);
  const before = world.receiver.requests.items.length;
  await world.pass(5 * MINUTE);
  expect(world.receiver.requests.items.length - before).toBeGreaterThanOrEqual(10);
  expect((await world.api.get(path)).failingSince).not.toBeNull();

  world.receiver.reset();
  await world.pass(30 * SECOND);
  expect(texts().sort()).toEqual(['re: ana', 're: ben', 're: cy']);
  expect((await world.api.get(path)).failingSince).toBeNull();
});

test('Retry-After is never undercut, not even by a probe', async () => {
  const { say } = await setUp();
  refuse(429, '', { 'retry-after': '120' });
  await say('a');
  world.receiver.reset();
  await world.pass(119 * SECOND);
  expect(world.receiver.requests.items).toEqual([]);
  await world.pass(SECOND);
  expect(texts()).toEqual(['re: a']);
});

test('410 disables an endpoint; what it missed is dead until it is enabled and replayed', async () => {
  const { api } = world;
  const { path, say } = await setUp();
  refuse(410);
  await say('a');
  await say('b');
  await world.pass(HOUR);
  expect(world.receiver.requests.items).toHaveLength(1);
  expect(await api.get(path)).toMatchObject({ disabled: true, disabledReason: 'gone' });
  expect((await api.raw('POST', `${path}/replay`)).body.code).toBe('webhook_disabled');

  world.receiver.reset();
  await api.patch(path, { disabled: false });
  await api.post(`${path}/replay`);
  await world.pass();
  expect(texts()).toEqual(['re: a', 're: b']);
});

test('five days of failed tries disable an endpoint, however many conversations fail at once', async () => {
  const { path, say } = await setUp();
  refuse(500);
  for (const user of ['ana', 'ben', 'cy']) for (const text of ['a', 'b']) await say(text, user);
  await retryFor(5 * DAY - MINUTE);
  expect((await world.api.get(path)).disabled).toBe(false);
  await retryFor(DAY + MINUTE);
  expect(await world.api.get(path)).toMatchObject({ disabled: true, disabledReason: 'failing' });
});

const beOffFor = (ms) => world.clock.set(world.clock.now() + ms);

test.each([
  ['seconds', 'eight days', 5 * SECOND, 8 * DAY],
  ['seconds', 'a year', 5 * SECOND, 365 * DAY],
  ['over two days', 'less than the wait for a retry', 2.5 * DAY, 20 * HOUR],
  ['over two days', 'eight days', 2.5 * DAY, 8 * DAY],
])('a receiver fails for %s, then Kith is off for %s: nothing is given up', async (_, __, failing, off) => {
  const { path, say } = await setUp();
  refuse(503);
  for (const text of ['a', 'b']) await say(text);
  const { failingSince } = await world.api.get(path);
  await retryFor(failing);
  // A probe would take the gap that `retryFor` left for downtime, so it is told the time.
  await world.db.query("update steps set due_at = $1 where kind = 'probe'", [world.clock.now()]);
  await world.pass();
  beOffFor(off);
  // The receiver is slower to start than Kith.
  await world.pass(MINUTE);
  expect(await world.api.get(path)).toMatchObject({ disabled: false, failingSince });

  world.receiver.reset();
  await world.pass(30 * SECOND);
  expect(texts()).toEqual(['re: a', 're: b']);
});

test.each([
  ['probe', 'deliver'],
  ['deliver', 'probe'],
])('downtime does not count if the first steps after it are %s and %s, and later failures do', async (...kinds) => {
  const { path, say } = await setUp();
  refuse(503);
  await say('a');
  for (let stops = 0; stops < 3; stops++) {
    beOffFor(8 * DAY);
    await world.step(...kinds);
  }
  await retryFor(2.9 * DAY);
  expect([(await world.api.get(path)).disabled, await statuses(path)]).toEqual([false, ['pending']]);
  await retryFor(1.2 * DAY);
  expect(await statuses(path)).toEqual(['dead']);
});

test('days with nothing to send do not count, and take no probe until a try fails again', async () => {
  const { path, say } = await setUp();
  refuse(503);
  await say('a');
  await world.api.delete('/v1/users/ana');
  await world.pass(MINUTE);
  expect(await world.pending('probe')).toBeUndefined();

  await world.pass(8 * DAY);
  await say('b');
  await retryFor(HOUR);
  world.receiver.reset();
  await world.pass(30 * SECOND);
  expect([(await world.api.get(path)).failingSince, texts()]).toEqual([null, ['re: b']]);
});

test('a typing event is tried once, and dropped when stale', async () => {
  const { path, say } = await setUp({ events: ['message.read', 'typing.started', 'message.sent'] });
  world.receiver.respond = ({ type }) => new Raw(type === 'typing.started' ? 500 : 200);
  await say('a');
  refuse(500);
  await say('b');
  await world.pass(MINUTE);
  world.receiver.reset();
  await world.pass(MINUTE);
  await say('c');
  expect(await statuses(path)).toEqual([
    ...['delivered', 'dropped', 'delivered'],
    ...['delivered', 'dropped', 'delivered'],
    ...['delivered', 'delivered', 'delivered'],
  ]);
});

test('after a rotation both secrets verify, until the overlap ends', async () => {
  const { receiver } = world;
  const { path, say } = await setUp();
  const old = receiver.secret;
  receiver.secret = (await world.api.post(`${path}/rotate`, { overlapSeconds: 60 })).secret;
  await say('a');
  await world.pass(MINUTE);
  await say('b');
  expect(texts()).toEqual(['re: a', 're: b']);
  expect(receiver.requests.items.map((request) => receiver.verifies(request, old))).toEqual([true, false]);
  expect(JSON.stringify(await world.api.get('/v1/webhooks'))).not.toContain('whsec_');
});

test('filters choose events, a test event reaches its endpoint alone, and a deleted one gets nothing', async () => {
  const { api, receiver } = world;
  const other = await Receiver.start();
  onTestFinished(() => other.server.stop());
  other.anyTime = true;
  const { path, say } = await setUp();
  const otherId = await api.subscribe(other, { personaIds: ['someone-else'] });
  await say('a');
  const { eventId } = await api.post(`/v1/webhooks/${otherId}/test`);
  await world.pass();
  expect(other.events.items).toMatchObject([{ id: eventId, type: 'webhook.test' }]);

  await api.delete(path);
  await say('b');
  expect(receiver.requests.items).toHaveLength(1);
});

test('a private address is refused when the endpoint is made', async () => {
  const { body } = await world.api.raw('POST', '/v1/webhooks', { url: 'http://10.1.2.3/hook' });
  expect(body.errors).toEqual([{ path: 'url', message: expect.stringContaining('KITH_WEBHOOK_ALLOW') }]);
});

test('of two copies of a delivery job, only one sends', async () => {
  const { personaId } = await setUp();
  await world.api.say(personaId, 'a');
  await world.step('recall', 'draft');
  const step = await world.pending('deliver');
  await Promise.all([world.run(step), world.run(step)]);
  expect(world.receiver.requests.items).toHaveLength(1);
});

test('a hanging endpoint gets no more requests at once than its cap', async () => {
  await world.restart({ webhookConcurrency: 2 });
  const { personaId } = await setUp({ events: ['message.received'] });
  const hang = latch();
  world.receiver.respond = () => hang.opened.then(() => new Raw(200));
  for (const userId of ['a', 'b', 'c', 'd']) await world.api.say(personaId, userId, { userId });
  const steps = await world.db.query("select * from steps where kind = 'deliver'");
  const held = steps.slice(0, 2).map((step) => world.run(step));
  await world.receiver.requests.until((requests) => requests.length === 2);
  await Promise.all(steps.slice(2).map((step) => world.run(step)));
  expect(world.receiver.requests.items).toHaveLength(2);

  hang.open();
  await Promise.all(held);
  await world.pass(2 * SECOND);
  expect(texts().sort()).toEqual(['a', 'b', 'c', 'd']);
});

test('a receiver that never answers is a failed attempt', async () => {
  await world.restart({ webhookTimeoutSeconds: 1 });
  const { path, say } = await setUp();
  world.receiver.respond = () => NEVER;
  await say('a');
  expect((await world.api.all(`${path}/deliveries`))[0]).toMatchObject({
    status: 'pending',
    attempts: [{ error: 'No answer within 1 s' }],
  });
});
