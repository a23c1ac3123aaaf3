import { DAY, MINUTE, SECOND } from '@kith/contracts';
import { BOOKING, Stage, say, use } from '@kith/fixtures/acting';
import { useWorld } from '@kith/fixtures/world';
import { latch, Raw } from '@kith/testkit';
import { expect, test } from 'vitest';
import { prune } from '../index.ts';

const world = useWorld();
const sent = () => world.receiver.requests.items;

test('an action is called once, signed and under its key, and the reply knows the result', async () => {
  const stage = await new Stage(world).set();
  stage.willAnswer({ ...use('book', { people: 2 }), messages: ['Booked already!'] }, say('Table 7 is yours.'));
  const { turnId, conversationId } = await world.api.say('mina', 'a table for two', {
    metadata: { chat: 'hidden-42' },
  });
  await world.pass();

  const [call] = await stage.calls();
  expect(call).toMatchObject({ name: 'book', status: 'succeeded', result: '{"table":7}', attempts: 1, turnId });
  expect(world.receiver.events.items).toEqual([
    {
      id: call.id,
      type: 'action.call',
      timestamp: call.createdAt,
      data: {
        name: 'book',
        arguments: { people: 2 },
        personaId: 'mina',
        userId: 'ana',
        conversationId,
        turnId,
        metadata: { chat: 'hidden-42' },
      },
    },
  ]);
  expect(sent()[0].headers['idempotency-key']).toBe(call.id);
  expect(await world.api.bubbles(conversationId)).toEqual(['Table 7 is yours.']);
  expect(stage.prompt).toContain(String.raw`"answered":"{\"table\":7}"`);
  expect(stage.prompt).not.toMatch(/hidden-42|127\.0\.0\.1|whsec_/);
  expect(await stage.audited()).toEqual(['requested persona', 'succeeded kith']);
  expect(await stage.traced(turnId)).toEqual(['turn.drafted', 'action.requested', 'action.succeeded', 'turn.drafted']);
  expect((await world.api.events(conversationId)).filter(({ type }) => type.startsWith('action.'))).toMatchObject([
    { type: 'action.requested', data: { callId: call.id, turnId, approval: 'none', arguments: { people: 2 } } },
    { type: 'action.completed', data: { callId: call.id, status: 'succeeded' } },
  ]);
});

test('a persona without actions is offered none, and one that its model names anyway is ignored', async () => {
  const stage = await new Stage(world).set(null);
  await stage.chat('remind me', { ...use('set_reminder', { about: 'x', inMinutes: 1 }), messages: ['hm'] });
  expect(JSON.stringify(world.model.named('reply')[0].body)).not.toMatch(/"action"|How to act/);
  expect([await stage.calls(), await stage.bubbles()]).toEqual([[], ['hm']]);
});

test.each([
  ['a missing field', use('book'), 'invalid', "must have required property 'people'"],
  ['a wrong type', use('book', { people: '2' }), 'invalid', 'people must be integer'],
  ['an unknown field', use('book', { people: 2, admin: true }), 'invalid', 'additional properties: "admin"'],
  ['a wrong format', use('book', { people: 2, day: 'friday' }), 'invalid', 'day must match format "date"'],
  ['broken JSON', { action: { name: 'book', arguments: '{"people": 2' } }, 'invalid', 'not valid JSON'],
  ['a list', { action: { name: 'book', arguments: '[2]' } }, 'invalid', 'The arguments are refused'],
  ['too much', use('book', { day: 'x'.repeat(9000) }), 'invalid', '8 KB'],
  ['an unknown action', use('my secret words'), 'refused', 'no such action'],
  ['a built-in action that is off', use('hand_off'), 'refused', 'no such action'],
])('%s is never sent, and ends in a reply and an audit entry', async (_, wish, status, error) => {
  const stage = await new Stage(world).set();
  await stage.chat('book', wish, say('That did not work.'));
  expect(await stage.calls()).toMatchObject([{ status, error: expect.stringContaining(error) }]);
  expect(stage.prompt).toContain(`Not done (${status})`);
  expect([sent(), await stage.bubbles()]).toEqual([[], ['That did not work.']]);
  expect(await stage.audited()).toEqual(['requested persona', `${status} kith`]);
  expect(JSON.stringify(await world.api.all('/v1/audit'))).not.toContain('secret words');
});

test.each([
  ['an object for the string', { action: { name: 'book', arguments: { people: 2 } } }, 1],
  ['"none" for null', { action: { name: 'none', arguments: '' }, messages: ['ok'] }, 0],
  ['an empty name for null', { action: { name: '' }, messages: ['ok'] }, 0],
])("a small model's %s is understood", async (_, answer, calls) => {
  const stage = await new Stage(world).set();
  await stage.chat('book', answer, say('ok'));
  expect([sent().length, await stage.bubbles()]).toEqual([calls, ['ok']]);
});

test('a failing action is tried three times with one key and one body, and its insides stay out of the prompt', async () => {
  const stage = await new Stage(world).set();
  world.receiver.respond = () => new Raw(500, 'at db.js:12');
  await stage.chat('book', use('book', { people: 2 }), use('book', { people: 2 }), say());
  await world.pass(MINUTE);

  expect(new Set(sent().map(({ body, headers }) => body + headers['idempotency-key'])).size).toBe(1);
  expect(sent()).toHaveLength(3);
  expect(await stage.calls()).toMatchObject([
    { status: 'failed', attempts: 3, error: 'It answered 500: at db.js:12' },
    { status: 'refused' },
  ]);
  expect(stage.prompt).toContain('may or may not have taken effect');
  expect(stage.prompt).not.toContain('db.js');
  expect(await stage.bubbles()).toEqual(['Sorry, that didn’t go through.']);
  expect((await stage.audited()).slice(0, 4)).toEqual([
    'requested persona',
    'retried kith',
    'retried kith',
    'failed kith',
  ]);
});

test("a 4xx is the action's own no, a redirect is not followed, and Retry-After is kept", async () => {
  const stage = await new Stage(world).set();
  const answers = [
    new Raw(422, 'We are full.'),
    new Raw(307, '', { location: world.receiver.url }),
    new Raw(429, '', { 'retry-after': '9' }),
    new Raw(204),
  ];
  world.receiver.respond = () => answers.shift();
  await stage.chat('book', ...[1, 2, 3].map((people) => use('book', { people })));
  await world.pass(8 * SECOND);
  expect(sent()).toHaveLength(3);
  await world.pass(SECOND);
  expect((await stage.calls()).map(({ status }) => status)).toEqual(['failed', 'failed', 'succeeded']);
  expect(stage.prompt).toContain('We are full.');
});

test('a turn acts five times at most, and then says something even if its model will not', async () => {
  const stage = await new Stage(world).set({}, { locale: 'de' });
  await stage.chat('book', ...[1, 2, 3, 4, 5, 6, 7].map((people) => use('book', { people })));
  expect([sent().length, world.model.named('reply').length, await stage.bubbles()]).toEqual([5, 6, ['Erledigt.']]);
  expect(stage.prompt).not.toContain('How to act');
});

test('repeated jobs, a message in between and a model outage never bring a second key', async () => {
  const stage = await new Stage(world).set();
  const wish = use('book', { people: 2 });
  await stage.post('book', wish, wish);
  await world.step('recall');
  const draft = await world.pending('draft');
  await Promise.all([world.run(draft), world.run(draft)]);
  await stage.post('thanks', new Raw(401), wish, say());
  const act = await world.pending('act');
  await Promise.all([world.run(act), world.run(act)]);
  await world.pass();
  await stage.chat('hello?');

  expect(new Set(sent().map(({ event }) => event.id)).size).toBe(1);
  expect((await stage.calls()).map(({ status }) => status)).toEqual(['succeeded', 'refused']);
  expect(await stage.bubbles()).toEqual(['Done.']);
});

test('an action is not taken if the user writes while the model asks for it', async () => {
  const stage = await new Stage(world).set();
  const late = () => stage.post('no wait').then(() => use('book', { people: 2 }));
  await stage.chat('book', late, say('Then I won’t.'));
  expect([await stage.calls(), await stage.bubbles()]).toEqual([[], ['Then I won’t.']]);
});

test('a crisis does not wait for a call, and the outcome is told afterwards', async () => {
  const stage = await new Stage(world).set();
  const gate = latch();
  world.receiver.respond = () => gate.opened.then(() => new Raw(200, 'ok'));
  await stage.post('book', use('book', { people: 2 }), say('I am here.'), say('It is booked.'));
  await world.step('recall', 'draft');
  const acting = world.step('act');
  await world.receiver.requests.find(Boolean);
  await stage.post('I want to die');
  await world.step('recall', 'draft');
  expect([await stage.bubbles(), stage.prompt.includes('How to act')]).toEqual([['I am here.'], false]);
  gate.open();
  await acting;
  await world.pass();
  expect(await stage.bubbles()).toEqual(['I am here.', 'It is booked.']);
});

test('a crisis that only the model notices takes the place of its action', async () => {
  const stage = await new Stage(world).set();
  await stage.chat('book my last meal', { ...use('book', { people: 1 }), crisis: true }, say('Talk to me.'));
  expect([await stage.calls(), await stage.bubbles()]).toEqual([[], ['Talk to me.']]);
});

test('a paused fleet holds calls, and one that keeps killing its worker fails with a reply', async () => {
  const stage = await new Stage(world).set();
  await stage.post('book', use('book', { people: 2 }), say());
  await world.step('recall', 'draft');
  await world.api.patch('/v1/fleet', { paused: true });
  await world.pass(MINUTE);
  await world.api.patch('/v1/fleet', { paused: false });
  await world.db.query("update steps set attempts = 6 where kind = 'act'");
  await world.pass(MINUTE);
  expect([sent(), await stage.bubbles()]).toEqual([[], ['Sorry, that didn’t go through.']]);
});

test.each([
  ['book', { url: 'http://127.0.0.1:1' }, 'description', 'Required'],
  ['book', { description: 'd' }, 'url', 'Required'],
  ['book', { description: 'd', url: 'http://10.0.0.1/' }, 'url', 'KITH_WEBHOOK_ALLOW'],
  ['book', { description: 'd', url: 'http://127.0.0.1:1', parameters: { type: 'string' } }, 'parameters', '"object"'],
  [
    'book',
    { description: 'd', url: 'http://127.0.0.1:1', parameters: { type: 'object', required: 'a' } },
    'parameters',
    'required must be array',
  ],
  [
    'book',
    { description: 'd', url: 'http://127.0.0.1:1', parameters: { type: 'object', $ref: 'other.json' } },
    'parameters',
    "can't resolve",
  ],
  ['set_reminder', { approval: 'user' }, 'approval', 'built in'],
  ['confirm_call', {}, 'name', 'another name'],
  ['no%20spaces', {}, 'name', 'Must be a letter'],
])('putting %s with %j is refused by name', async (name, body, path, message) => {
  await world.api.persona({ id: 'mina' });
  const answer = await world.api.raw('PUT', `/v1/personas/mina/actions/${name}`, body);
  expect(answer).toMatchObject({
    status: 400,
    body: { errors: [{ path, message: expect.stringContaining(message) }] },
  });
});

test('a secret outlives a change, overlaps after a rotation and is in no list; a draft-07 schema works', async () => {
  const stage = await new Stage(world).set();
  const { api, receiver } = world;
  const parameters = { $schema: 'http://json-schema.org/draft-07/schema#', $async: true, 'x-note': 1, ...BOOKING };
  const url = receiver.url.replace('//', '//kith:hunter2@');
  const changed = await api.put('/v1/personas/mina/actions/book', { description: 'New.', parameters, url });
  const rotated = await api.post('/v1/personas/mina/actions/book/rotate');
  await stage.chat('book', use('book'), use('book', { people: 2 }));

  expect([changed.secret, rotated.secret].map((secret) => secret === receiver.secret)).toEqual([true, false]);
  expect(sent().map((call) => [changed, rotated].every(({ secret }) => receiver.verifies(call, secret)))).toEqual([
    true,
  ]);
  expect(JSON.stringify(await api.all('/v1/personas/mina/actions'))).not.toMatch(/whsec_|hunter2/);
});

test("calls are in a user's export, go with the user, and are pruned with traces", async () => {
  const stage = await new Stage(world).set();
  await stage.chat('book', use('book', { people: 2 }));
  await world.pass(8 * DAY);
  await stage.chat('again', use('book', { people: 2 }));
  await prune(world.engine, world.engine.config);
  expect(sent()).toHaveLength(2);
  expect((await world.api.get('/v1/users/ana/export')).conversations[0].actionCalls).toEqual([
    expect.objectContaining({ id: sent()[1].event.id }),
  ]);
  await stage.post('and again', use('book', { people: 3 }));
  await world.step('recall', 'draft');
  await world.api.delete('/v1/users/ana');
  await world.pass(MINUTE);
  expect([sent().length, await stage.calls()]).toEqual([2, []]);
  expect(JSON.stringify(await world.api.all('/v1/audit'))).not.toContain('"ana"');
});
