import { DAY, LIMITS, MINUTE, SECOND } from '@kith/contracts';
import { useWorld } from '@kith/fixtures/world';
import { latch, Raw } from '@kith/testkit';
import { expect, test } from 'vitest';

const world = useWorld();

const TURN = ['message.received', 'message.read', 'typing.started', 'message.sent', 'turn.completed'];
const WAIT = LIMITS.batchWaitSeconds * SECOND;

async function setUp(events = ['message.received']) {
  const personaId = await world.api.persona();
  await world.pass();
  const path = `/v1/webhooks/${await world.api.subscribe(world.receiver, { events, batched: true })}`;
  const say = async (...texts) => {
    const receipts = [];
    for (const text of texts) receipts.push(await world.api.say(personaId, text));
    return receipts;
  };
  return { personaId, path, say };
}

const requests = () => world.receiver.requests.items;
const sent = (field = ({ data }) => data.text) => requests().map(({ events }) => events.map(field));
const types = () => sent(({ type }) => type);
const deliveries = async (path) => (await world.api.all(`${path}/deliveries`)).reverse();
const statuses = async (path) => (await deliveries(path)).map(({ status }) => status);

test("a turn's events go in one signed request for each conversation, and its bubble waits for nothing", async () => {
  const { personaId, path, say } = await setUp(TURN);
  const [{ conversationId }] = await say('a');
  await world.api.say(personaId, 'b', { userId: 'ben' });
  await world.pass();
  const [first, second] = requests().filter(({ events }) => events.at(-1).type === 'turn.completed');
  expect([requests().length, types().map((each) => each.slice(-4))]).toEqual([2, [TURN.slice(1), TURN.slice(1)]]);
  const own = [first, second].find(({ event }) => event.data.conversationId === conversationId);
  const id = own.headers['webhook-id'];
  expect(JSON.parse(own.body)).toEqual({ id, events: await world.api.events(conversationId) });
  expect((await deliveries(path)).filter((delivery) => delivery.conversationId === conversationId)).toMatchObject(
    own.events.map((event) => ({ eventId: event.id, status: 'delivered', attempts: [{ status: 204, batchId: id }] })),
  );
});

test('events that nothing follows go 5 s after the first, and a test is a batch that goes at once', async () => {
  const { path, say } = await setUp();
  await say('a');
  await world.pass(WAIT - 1);
  await say('b');
  const { eventId } = await world.api.post(`${path}/test`);
  await world.pass();
  expect(requests().map(({ body }) => JSON.parse(body))).toMatchObject([{ events: [{ id: eventId }] }]);
  await world.pass(1);
  expect(sent().slice(1)).toEqual([['a', 'b']]);
});

test('a batch ends at its limit of events or of bytes', async () => {
  const { say } = await setUp();
  const short = Array.from({ length: LIMITS.batchEvents + 1 }, (_, n) => `line ${n}`);
  const long = ['a', 'b', 'c', 'd'].map((letter) => letter + '€'.repeat(15_000));
  await say(...short, ...long);
  await world.step('deliver');
  expect(sent()).toEqual([short.slice(0, -1), [short.at(-1), ...long.slice(0, 2)], long.slice(2)]);
});

test('an event that the receiver cannot take dies alone, and an id is repeated only with the same events', async () => {
  const { path, say } = await setUp();
  world.receiver.respond = ({ data }) => new Raw(data.text === 'poison' ? 500 : 200);
  await say('a', 'poison', 'b');
  await world.step('deliver');
  await say('c', 'd');
  await world.step('deliver', 'deliver');
  expect(sent()).toEqual([['a', 'poison', 'b'], ['a'], ['poison'], ['poison']]);
  const ids = requests().map(({ headers }) => headers['webhook-id']);
  expect([new Set(ids).size, ids[2]]).toEqual([3, ids[3]]);

  const until = world.clock.now() + 5 * DAY;
  while (world.clock.now() < until && (await world.pending('deliver'))) await world.step('deliver');
  expect(sent().slice(-3)).toEqual([['poison'], ['b'], ['c', 'd']]);
  expect(await statuses(path)).toEqual(['delivered', 'dead', 'delivered', 'delivered', 'delivered']);
});

test('a batch that is too large comes again at once, event by event, and the endpoint is not failing', async () => {
  const { say } = await setUp(TURN);
  world.receiver.respond = () => new Raw(requests().at(-1).events.length > 1 ? 413 : 200);
  await say('a');
  await world.pass();
  expect(types().slice(1)).toEqual(types()[0].map((type) => [type]));
  expect(world.logged.map(({ msg }) => msg)).not.toContain('An endpoint is failing');
  expect((await world.api.get('/metrics')).match(/^kith_webhook_attempts_total.* [1-9].*/gm)).toEqual([
    `kith_webhook_attempts_total{outcome="delivered"} ${types().length - 1}`,
  ]);
});

test.each([413, 503])(
  'a %i with Retry-After holds back the batch and newer events, and drops typing',
  async (status) => {
    const { path, say } = await setUp(['typing.started', 'message.sent']);
    await say('first');
    await world.pass();
    world.receiver.respond = () => new Raw(status, '', { 'retry-after': '60' });
    await say('a');
    await world.pass();
    world.receiver.reset();
    await say('b', 'c');
    await world.pass(MINUTE - 1);
    expect(sent()).toEqual([]);
    await say('d');
    await world.pass(1);
    expect(types()).toEqual([['message.sent'], ['message.sent', 'typing.started', 'message.sent']]);
    expect((await statuses(path)).slice(-6, -2)).toEqual(['dropped', 'delivered', 'dropped', 'delivered']);
  },
);

test('a message that is deleted while its batch is under way is not sent again', async () => {
  const { say } = await setUp();
  const refusal = latch();
  world.receiver.respond = () => refusal.opened.then(() => new Raw(500));
  const [{ id }] = await say('secret', 'b');
  const sending = world.step('deliver');
  await world.receiver.requests.find(Boolean);
  await world.api.delete(`/v1/messages/${id}`);
  refusal.open();
  await sending;
  world.receiver.reset();
  await world.pass(2 * SECOND);
  expect(sent()).toEqual([['b']]);
});

test('a switch holds for what already waits, in both directions', async () => {
  const { path, say } = await setUp(['message.received', 'turn.completed']);
  const shapes = () => requests().map(({ body }) => JSON.parse(body).events?.length ?? 'single');
  await say('a');
  expect(await world.api.patch(path, { batched: false })).toMatchObject({ batched: false });
  await world.pass();
  await say('b', 'c');
  await world.api.patch(path, { batched: true });
  expect(await world.api.patch(path, { personaIds: null })).toMatchObject({ batched: true });
  await world.step('deliver');
  expect(shapes()).toEqual(['single', 'single', 2]);
});

test('after a crash the head goes alone, so that no other event can have it given up', async () => {
  const { say } = await setUp();
  await say('a', 'b', 'c');
  await world.db.query("update steps set attempts = 1 where kind = 'deliver'");
  await world.step('deliver');
  expect(sent()).toEqual([['a'], ['b', 'c']]);
});
