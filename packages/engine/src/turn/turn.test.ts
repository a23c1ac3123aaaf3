import { HOUR, MINUTE, SECOND } from '@kith/contracts';
import { useWorld } from '@kith/fixtures/world';
import { Raw } from '@kith/testkit';
import { expect, test } from 'vitest';
import { createStepRunner, STEPS } from '../index.ts';

const world = useWorld();

const ofType = async (conversationId, wanted) =>
  (await world.api.events(conversationId)).filter(({ type }) => type === wanted).map(({ data }) => data);
const outcomes = async (id) =>
  (await ofType(id, 'turn.completed')).map(({ outcome, messageIds }) => [outcome, messageIds.length]);

/** Posts a message while each of the next model calls is in flight. */
function interruptDrafts(personaId, texts) {
  const usual = world.model.scripts.reply;
  world.model.scripts.reply = async (call) => {
    if (texts.length > 0) await world.api.say(personaId, texts.shift());
    return usual(call);
  };
}

test.each(['brisk', 'human'])('three fragments a second apart get one reply from one model call (%s)', async (pace) => {
  const personaId = await world.api.persona({ pace });
  let conversationId;
  for (const text of ['so', 'about tonight', 'are you in']) {
    ({ conversationId } = await world.api.say(personaId, text));
    await world.pass(SECOND);
  }
  await world.pass(2 * HOUR);
  expect(await world.api.bubbles(conversationId)).toEqual(['re: so + about tonight + are you in']);
  expect(world.model.named('reply')).toHaveLength(1);
});

test('a message every second for two minutes is answered before they stop', async () => {
  const personaId = await world.api.persona({ pace: 'brisk' });
  const ids = [];
  let conversationId;
  for (let second = 0; second < 120; second++) {
    const receipt = await world.api.say(personaId, `m${second}`);
    ids.push(receipt.id);
    conversationId = receipt.conversationId;
    await world.pass(SECOND);
  }
  expect((await world.api.bubbles(conversationId)).length).toBeGreaterThan(0);
  await world.pass(2 * MINUTE);
  expect((await ofType(conversationId, 'turn.completed')).flatMap(({ messageIds }) => messageIds)).toEqual(ids);
});

test('a message after bubble 1 of 3 cancels the others, which are never history', async () => {
  const { api, model } = world;
  const personaId = await api.persona({ pace: 'brisk' });
  const usual = model.scripts.reply;
  model.scripts.reply = () => ({ messages: ['first', 'second', 'third'] });
  const { conversationId } = await api.say(personaId, 'tell me');
  await world.step('recall', 'draft', 'send');
  model.scripts.reply = usual;
  await api.say(personaId, 'wait');
  await world.pass(MINUTE);
  await api.say(personaId, 'ok');
  await world.pass(MINUTE);

  expect(await api.bubbles(conversationId)).toEqual(['first', 're: wait', 're: ok']);
  expect(await outcomes(conversationId)).toEqual([
    ['interrupted', 1],
    ['replied', 1],
    ['replied', 1],
  ]);
  const [, next, later] = model.named('reply');
  expect(next.prompt).toContain('"youWereAboutToSayButNeverSent":["second","third"]');
  expect(later.prompt).not.toContain('"second"');
});

test('a stale draft is written again; after two rewrites it goes out, and newer messages get the next turn', async () => {
  const personaId = await world.api.persona();
  interruptDrafts(personaId, ['b', 'c', 'd']);
  const { conversationId } = await world.api.say(personaId, 'a');
  await world.pass();
  expect(await world.api.bubbles(conversationId)).toEqual(['re: a + b + c', expect.stringContaining('d')]);
  expect(await outcomes(conversationId)).toEqual([
    ['replied', 3],
    ['replied', 1],
  ]);
});

test('a message while the first bubble is being typed makes the draft stale too', async () => {
  const personaId = await world.api.persona({ pace: 'brisk' });
  const { conversationId } = await world.api.say(personaId, 'a');
  await world.step('recall', 'draft');
  await world.api.say(personaId, 'b');
  await world.pass(MINUTE);
  expect(await world.api.bubbles(conversationId)).toEqual(['re: a + b']);
});

test.each([
  ['keeps it', { keep: true }, 're: a'],
  ['refuses it', { keep: false }, 're: a + b'],
  ['fails', new Raw(500), 're: a + b'],
])('with a rewrite model that %s, a stale draft settles both messages', async (_, verdict, bubble) => {
  await world.restart({ models: { rewrite: 'custom/judge' } });
  world.model.scripts.rewrite = () => verdict;
  const personaId = await world.api.persona();
  interruptDrafts(personaId, ['b']);
  const { conversationId } = await world.api.say(personaId, 'a');
  await world.pass();
  expect(await world.api.bubbles(conversationId)).toEqual([bubble]);
  expect(await outcomes(conversationId)).toEqual([['replied', 2]]);
  expect(world.model.named('rewrite')[0].prompt).toMatch(/"b".*"draft":\["re: a"\]/s);
});

test('a busy persona answers late, and then stays in the chat', async () => {
  const personaId = await world.api.persona({
    pace: 'human',
    routine: [{ start: '09:00', end: '20:00', activity: 'work' }],
  });
  const first = await world.api.say(personaId, 'got a minute');
  expect(Date.parse(first.expectedAt) - world.clock.now()).toBeGreaterThanOrEqual(5 * MINUTE);
  await world.step('recall', 'draft', 'send');
  expect(world.model.named('reply')[0].prompt).toContain('"busy":true');

  const second = await world.api.say(personaId, 'thanks');
  expect(Date.parse(second.expectedAt) - world.clock.now()).toBeLessThan(5 * MINUTE);
  expect(await ofType(first.conversationId, 'turn.deferred')).toHaveLength(1);
});

test('a bubble that the platform refused is not remembered as said', async () => {
  const { api, model } = world;
  const personaId = await api.persona();
  const { id, conversationId } = await api.say(personaId, 'one');
  await world.pass();
  const [{ messageId }] = await ofType(conversationId, 'message.sent');
  expect(await api.patch(`/v1/messages/${messageId}`, { status: 'undelivered' })).toMatchObject({
    status: 'undelivered',
  });
  expect((await api.raw('PATCH', `/v1/messages/${id}`, { status: 'undelivered' })).body.code).toBe('not_a_bubble');
  await api.say(personaId, 'two');
  await world.pass();
  expect(model.named('reply')[1].prompt).not.toContain('re: one');
});

test.each(['personas', 'conversations'])(
  'a pause of %s holds messages, even one whose reply is being typed',
  async (scope) => {
    const { api } = world;
    const personaId = await api.persona({ pace: 'brisk' });
    const { conversationId } = await api.say(personaId, 'a');
    const path = `/v1/${scope}/${scope === 'personas' ? personaId : conversationId}`;
    await world.step('recall', 'draft');
    await api.patch(path, { paused: true });
    await world.pass(MINUTE);
    expect((await api.say(personaId, 'b')).expectedAt).toBeNull();
    await world.pass(24 * HOUR);
    expect(await api.bubbles(conversationId)).toEqual([]);

    await api.patch(path, { paused: false });
    await world.pass(MINUTE);
    expect(await api.bubbles(conversationId)).toEqual(['re: a + b']);
  },
);

test("an operator's message is sent as it is, once, and the persona's draft takes it into account", async () => {
  const { api, model } = world;
  const personaId = await api.persona({ pace: 'brisk' });
  const { conversationId } = await api.say(personaId, 'a');
  await world.step('recall', 'draft');
  const body = { author: 'operator', text: 'Staff here. We refunded you.', clientId: 'op1' };
  const sent = await api.raw('POST', `/v1/conversations/${conversationId}/messages`, body);
  expect([sent.status, await api.post(`/v1/conversations/${conversationId}/messages`, body)]).toEqual([201, sent.body]);
  await world.pass(MINUTE);

  expect(await ofType(conversationId, 'message.sent')).toMatchObject([
    { author: 'operator', text: body.text, aiGenerated: false, trigger: 'operator' },
    { author: 'persona', aiGenerated: true },
  ]);
  expect(model.named('reply')[1].prompt).toMatch(/"text":"a".*\n.*"from":"operator".*We refunded you/);
});

test("the model sees context and an attachment's description, but no metadata and no URL", async () => {
  const { api, model } = world;
  const personaId = await api.persona({ metadata: { tag: 'persona-meta' } });
  await api.post('/v1/conversations', {
    personaId,
    userId: 'ana',
    context: 'Lesson 4',
    metadata: { tag: 'conversation-meta' },
  });
  const attachments = [{ type: 'image', description: 'a red kite', url: 'https://files.example/kite.png' }];
  await api.say(personaId, '', { attachments, context: 'She just won', metadata: { tag: 'message-meta' } });
  await world.pass();
  await api.say(personaId, 'again');
  await world.pass();

  const [first, second] = model.named('reply').map(({ prompt }) => prompt);
  expect(first).toMatch(/Lesson 4.*She just won.*a red kite/s);
  expect(first).not.toMatch(/-meta|files\.example/);
  expect([second.includes('Lesson 4'), second.includes('She just won')]).toEqual([true, false]);
});

test('an empty list is silence, with no typing and no placeholder', async () => {
  world.model.scripts.reply = () => ({ messages: [] });
  const { conversationId } = await world.api.say(await world.api.persona(), 'bye');
  await world.pass();
  expect((await world.api.events(conversationId)).map(({ type }) => type)).toEqual([
    'message.received',
    'message.read',
    'turn.completed',
  ]);
  expect(await outcomes(conversationId)).toEqual([['silent', 1]]);
});

test("a failed turn's messages stay unsettled until a retry or the next turn", async () => {
  const { api, model } = world;
  const personaId = await api.persona();
  model.scripts.reply = () => new Raw(401);
  const [ana, ben] = [await api.say(personaId, 'a'), await api.say(personaId, 'a', { userId: 'ben' })];
  await world.pass();
  expect((await api.get('/v1/turns?state=failed')).data.map(({ code }) => code)).toEqual(['model_auth', 'model_auth']);

  model.reset();
  await api.post(`/v1/turns/${ana.turnId}/retry`);
  await api.say(personaId, 'b', { userId: 'ben' });
  await world.pass();
  expect([await outcomes(ana.conversationId), await outcomes(ben.conversationId)]).toEqual([
    [['replied', 1]],
    [['replied', 2]],
  ]);
  for (const { turnId } of [ana, ben]) expect((await api.raw('POST', `/v1/turns/${turnId}/retry`)).status).toBe(409);
});

test.each([
  ['message', [['replied', 2]]],
  ['pause', [['replied', 1]]],
])("an opener that took over a failed turn's message answers it, in spite of a %s", async (how, expected) => {
  const { api, model } = world;
  const personaId = await api.persona();
  model.scripts.reply = () => new Raw(401);
  const { conversationId } = await api.say(personaId, 'a');
  await world.pass();

  model.reset();
  await api.post(`/v1/conversations/${conversationId}/openers`, {});
  await world.step('open');
  const setPaused = (paused) => api.patch(`/v1/conversations/${conversationId}`, { paused });
  await (how === 'message' ? api.say(personaId, 'b') : setPaused(true));
  await world.pass(MINUTE);
  await setPaused(false);
  await world.pass(HOUR);
  expect(await outcomes(conversationId)).toEqual(expected);
});

test('two copies of every job, at once and again later, say everything once', async () => {
  const { conversationId } = await world.api.say(await world.api.persona({ pace: 'brisk' }), 'a');
  const ran = [];
  for (const kind of ['recall', 'draft', 'send']) {
    const step = await world.pending(kind);
    ran.push(step);
    await Promise.all([...ran, step].map((job) => world.run(job)));
  }
  const types = (await world.api.events(conversationId)).map(({ type }) => type);
  expect(types).toEqual(['message.received', 'message.read', 'typing.started', 'message.sent', 'turn.completed']);
});

test('a step that always throws ends as failed, and the others go on', async () => {
  const { api } = world;
  const personaId = await api.persona();
  const [doomed, fine] = [await api.say(personaId, 'a'), await api.say(personaId, 'a', { userId: 'ben' })];
  const run = (engine, step) =>
    step.subject === doomed.conversationId ? Promise.reject(new TypeError('a bug')) : STEPS.draft.run(engine, step);
  world.handlers.draft = { ...STEPS.draft, run };
  await world.pass(MINUTE);
  expect(await api.get(`/v1/turns/${doomed.turnId}`)).toMatchObject({ state: 'failed', code: 'step_crashed' });
  expect(await api.bubbles(fine.conversationId)).toEqual(['re: a']);
});

test('a step that kills its process takes no neighbour with it', async () => {
  const { api } = world;
  const personaId = await api.persona();
  const [doomed, fine] = [await api.say(personaId, 'a'), await api.say(personaId, 'a', { userId: 'ben' })];
  await world.step('recall', 'recall');

  // Each round is one life of a worker. It starts both steps, and dies with whatever runs beside the doomed one.
  for (let life = 0; life < 12 && (await world.pending('draft')); life++) {
    let dying = false;
    let started;
    const run = (engine, step) => {
      dying ||= step.subject === doomed.conversationId;
      if (!dying) return STEPS.draft.run(engine, step);
      started();
      return new Promise(() => {});
    };
    const runner = createStepRunner(world.engine, { draft: { ...STEPS.draft, run } });
    for (const step of await world.db.query("select * from steps where kind = 'draft' order by subject")) {
      await new Promise((resolve) => {
        started = resolve;
        runner(step).then(resolve);
      });
    }
  }
  await world.pass(MINUTE);
  expect(await api.get(`/v1/turns/${doomed.turnId}`)).toMatchObject({ state: 'failed', code: 'step_crashed' });
  expect(await api.bubbles(fine.conversationId)).toEqual(['re: a']);
});

test('a conversation deleted during its model call stays deleted', async () => {
  const { conversationId } = await world.api.say(await world.api.persona(), 'a');
  world.model.scripts.reply = () =>
    world.api.delete(`/v1/conversations/${conversationId}`).then(() => ({ messages: ['too late'] }));
  await world.pass();
  for (const table of ['messages', 'turns', 'traces', 'steps'])
    expect(await world.db.query(`select * from ${table}`)).toEqual([]);
});
