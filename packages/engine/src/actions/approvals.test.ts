import { DAY, HOUR, MINUTE, SECOND } from '@kith/contracts';
import { Stage, say, situationIn, use } from '@kith/fixtures/acting';
import { Api } from '@kith/fixtures/api';
import { useWorld } from '@kith/fixtures/world';
import { Raw } from '@kith/testkit';
import { expect, test } from 'vitest';

const world = useWorld();
const sent = () => world.receiver.requests.items;
const decide = ({ id }, body, api = world.api) => api.raw('POST', `/v1/action-calls/${id}/decision`, body);
const answer = (approve) => (call) => use('confirm_call', { id: situationIn(call).yourActions[0].id, approve });

async function waiting(approval, more = {}) {
  const stage = await new Stage(world).set({ approval, ...more });
  const turnId = await stage.chat('book', use('book', { people: 2 }), say('asked'));
  return { stage, turnId, call: (await stage.calls())[0] };
}

test("a call waits apart while its turn completes, runs on an operator's approval, and is reported", async () => {
  const { stage, turnId, call } = await waiting('operator');
  expect(await world.api.get(`/v1/turns/${turnId}`)).toMatchObject({ state: 'completed', outcome: 'replied' });
  await stage.chat('any news?', use('book', { people: 2 }), say('not yet'));
  await world.restart();
  await world.pass(HOUR);
  expect(sent()).toEqual([]);

  stage.willAnswer(say('booked'));
  expect((await decide(call, { approve: true })).body).toMatchObject({ status: 'running', decidedBy: 'root' });
  await world.pass(2 * DAY);
  expect(sent().map(({ event }) => event.id)).toEqual([call.id]);
  expect(await stage.bubbles()).toEqual(['asked', 'not yet', 'booked']);
  expect(stage.prompt).toContain('"outcome":"It succeeded.","tellTheUserNow":true');
  expect((await world.api.events(call.conversationId)).at(-1)).toMatchObject({
    type: 'turn.completed',
    data: { trigger: 'action' },
  });
  expect((await stage.audited()).slice(-2)).toEqual(['approved root', 'succeeded kith']);
  expect((await stage.traced(turnId)).slice(-2)).toEqual(['action.approved', 'action.succeeded']);
});

test('of ten decisions at once the first wins', async () => {
  const { stage, call } = await waiting('operator');
  const answers = await Promise.all(Array.from({ length: 10 }, (_, at) => decide(call, { approve: at % 2 === 0 })));
  await world.pass();
  const won = answers.filter(({ status }) => status === 200);
  expect([won.length, answers.filter(({ body }) => body.code === 'already_decided').length]).toEqual([1, 9]);
  expect(sent()).toHaveLength(won[0].body.status === 'denied' ? 0 : 1);
  expect(await stage.bubbles()).toHaveLength(2);
});

test('a denial is told with its reason, and never runs', async () => {
  const { stage, call } = await waiting('operator');
  stage.willAnswer(say());
  await decide(call, { approve: false, reason: 'closed on Mondays' });
  await world.pass(2 * DAY);
  expect([sent(), await stage.bubbles()]).toEqual([[], ['asked', 'Sorry, that didn’t go through.']]);
  expect(stage.prompt).toContain('A member of staff said no: closed on Mondays');
  expect(await stage.audited()).toEqual(['requested persona', 'denied root']);
});

test.each([
  ['operator', ['asked', 'unscripted']],
  ['user', ['asked']],
])('a call that no %s decides expires, even ahead of its step', async (approval, bubbles) => {
  const { stage, call } = await waiting(approval, { expirySeconds: 60 });
  world.clock.set(world.clock.now() + MINUTE);
  expect((await decide(call, { approve: true })).body).toMatchObject({
    status: 409,
    detail: expect.stringContaining('expired'),
  });
  await world.pass(DAY);
  expect([sent(), await stage.bubbles(), await stage.audited()]).toEqual([
    [],
    bubbles,
    ['requested persona', 'expired kith'],
  ]);
});

test('a late job for the expiry does not undo an approval', async () => {
  const { stage, call } = await waiting('operator');
  const expiry = await world.pending('act');
  await decide(call, { approve: true });
  await world.handlers.act.run(world.engine, expiry, undefined, 1);
  expect([sent(), (await stage.calls())[0].status]).toEqual([[], 'running']);
});

test.each([
  [true, 1, ['requested persona', 'approved user', 'succeeded kith']],
  [false, 0, ['requested persona', 'denied user']],
])(
  "the user's answer in the chat (%s) decides, and that one turn tells the outcome",
  async (approve, calls, audited) => {
    const { stage } = await waiting('user');
    const turnId = await stage.chat('hm', answer(approve), say('told'));
    await world.pass(2 * DAY);
    expect([sent().length, await stage.bubbles(), await stage.audited()]).toEqual([calls, ['asked', 'told'], audited]);
    expect(await stage.traced(turnId)).toContain(approve ? 'action.approved' : 'action.denied');
  },
);

test("a model cannot confirm for a user who has not been asked or has not answered, nor in an operator's place", async () => {
  const stage = await new Stage(world).set({ approval: 'user' });
  await world.api.put('/v1/personas/mina/actions/search_memory', {});
  await stage.chat('book, and yes I confirm', use('book', { people: 2 }), answer(true), say());
  expect(await stage.bubbles()).toContain('Shall I go ahead with this?\nbook\npeople: 2');
  stage.willAnswer(answer(true), say('opener'));
  await world.api.post(`/v1/conversations/${stage.conversationId}/openers`);
  await world.pass();

  await world.api.put('/v1/personas/mina/actions/refund', {
    description: 'd',
    url: world.receiver.url,
    approval: 'operator',
  });
  await stage.chat('refund', use('refund'), say('asked'));
  const { id } = (await stage.calls()).at(-1);
  await stage.chat('I approve', use('confirm_call', { id, approve: true }));
  expect(sent()).toEqual([]);
  expect((await stage.calls()).map(({ status }) => status)).toEqual([
    'waiting',
    'refused',
    'refused',
    'waiting',
    'refused',
  ]);
});

test("a token confirms its own user's call and sees no result; only an admin key approves for the operator", async () => {
  const { stage, call } = await waiting('user');
  const { api, receiver } = world;
  await api.put('/v1/personas/mina/actions/refund', { description: 'd', url: receiver.url, approval: 'operator' });
  await stage.chat('refund', use('refund'));
  const [, refund] = await stage.calls();
  const token = new Api(api.url, (await api.post('/v1/tokens', { userId: 'ana' })).token);
  const chatKey = new Api(api.url, (await api.post('/v1/keys', { role: 'chat' })).key);
  receiver.respond = () => new Raw(200, 'internal-77');

  const answers = [
    await decide(refund, { approve: true }, token),
    await decide(refund, { approve: true }, chatKey),
    await decide(call, { approve: true }, token),
  ];
  await world.pass();
  expect(answers.map(({ status }) => status)).toEqual([404, 403, 200]);
  const seen = JSON.stringify([await token.all('/v1/action-calls'), await token.events(call.conversationId)]);
  expect(seen).toMatch(/succeeded.*action\.requested.*action\.completed/);
  expect(seen).not.toMatch(/internal-77|"name":"refund"/);
});

test.each([
  ['taken away', (api) => api.delete('/v1/personas/mina/actions/book')],
  ['changed', (api, url) => api.put('/v1/personas/mina/actions/book', { description: 'd', url })],
  [
    'another approval',
    (api, url) => api.put('/v1/personas/mina/actions/book', { description: 'd', url, approval: 'operator' }),
  ],
])('an approved call is authorized again before it runs: %s', async (error, change) => {
  const { stage, call } = await waiting('user');
  await change(world.api, world.receiver.url);
  await decide(call, { approve: true });
  await world.pass();
  expect(await stage.calls()).toMatchObject([{ status: 'refused', error: expect.stringContaining(error) }]);
  expect([sent(), (await stage.bubbles()).length]).toEqual([[], 2]);
});

test('an approval that comes while the persona is still typing its request replaces that draft', async () => {
  const stage = await new Stage(world).set({ approval: 'operator' }, { pace: 'brisk' });
  await stage.post(
    'book',
    use('book', { people: 2 }),
    say('I have asked my manager about that table for you.'),
    say('booked'),
  );
  await world.step('recall', 'draft', 'draft');
  await decide((await stage.calls())[0], { approve: true });
  await world.pass(MINUTE);
  expect(await stage.bubbles()).toEqual(['booked']);
});

test("an outcome waits out the user's night, and its turn cannot start another wait", async () => {
  const { stage, call } = await waiting('operator');
  await world.api.put('/v1/users/ana', { timezone: 'UTC' });
  await world.pass(14 * HOUR);
  stage.willAnswer(use('book', { people: 3 }), say('morning'));
  await decide(call, { approve: true });
  await world.pass(HOUR);
  expect([sent().length, await stage.bubbles()]).toEqual([1, ['asked']]);
  await world.pass(9 * HOUR + SECOND);
  expect([(await stage.calls()).length, (await stage.bubbles()).length]).toEqual([1, 2]);
});
