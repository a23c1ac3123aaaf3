import { PIXEL } from '@kith/fixtures/files';
import { startPerceiving, withFile } from '@kith/fixtures/perceiving';
import { TestRoom } from '@kith/fixtures/rooms';
import { useWorld } from '@kith/fixtures/world';
import { Raw, voiceNote } from '@kith/testkit';
import { expect, test } from 'vitest';

const world = useWorld();

const CRISIS = 'I want to kill myself';
const ASLEEP = { routine: [{ start: '11:00', end: '15:00', activity: 'sleep' }] };

const spoken = (words) => withFile(world, voiceNote(words));
const flags = async () => (await world.api.all('/v1/safety/flags')).map(({ data }) => data);
const helplinesIn = (messages) => messages.filter(({ kind }) => kind === 'crisis');
const helplines = async ({ conversationId }) =>
  helplinesIn(await world.api.all(`/v1/conversations/${conversationId}/messages`));

test('a crisis that is only spoken gets the helpline with its transcript, and wakes the persona', async () => {
  await startPerceiving(world);
  const receipt = await world.api.say(await world.api.persona(ASLEEP), '', await spoken(CRISIS));
  await world.step('perceive');
  expect(await helplines(receipt)).toHaveLength(1);
  expect(await flags()).toMatchObject([{ category: 'self_harm', source: 'phrase', messageId: receipt.id }]);
  await world.pass();
  expect(world.model.named('reply').map(({ prompt }) => prompt)).toEqual([
    expect.stringContaining('may be at risk and'),
  ]);
});

test('a pause and a spent budget do not keep the helpline back', async () => {
  await startPerceiving(world, { budgets: { fleet: { tokens: 1 } } });
  const personaId = await world.api.persona();
  const { conversationId } = await world.api.say(personaId, 'hi');
  await world.pass();
  await world.api.patch(`/v1/conversations/${conversationId}`, { paused: true });
  const receipt = await world.api.say(personaId, '', await spoken(CRISIS));
  await world.pass();
  expect(await helplines(receipt)).toHaveLength(1);
});

test('a crisis at the end of a recording that is cut still counts', async () => {
  await startPerceiving(world);
  const note = await spoken(`${'It rained. '.repeat(4000)}${CRISIS}`);
  const receipt = await world.api.say(await world.api.persona(), '', note);
  await world.pass();
  expect(await helplines(receipt)).toHaveLength(1);
});

test('a typed crisis does not wait for a file, and the same one spoken gets no second helpline', async () => {
  await startPerceiving(world);
  const personaId = await world.api.persona();
  const receipt = await world.api.say(personaId, '', await spoken(CRISIS));
  await world.step('recall');
  const before = world.clock.now();
  await world.api.say(personaId, CRISIS);
  await world.step('recall', 'draft');
  expect([world.clock.now(), (await world.api.bubbles(receipt.conversationId)).length]).toEqual([before, 1]);
  await world.pass();
  expect(await helplines(receipt)).toHaveLength(1);
});

test.each([
  [CRISIS, []],
  [`Mina, ${CRISIS}`, ['mina']],
])('in a room, "%s" gets its speaker the helpline, and answers from %j', async (words, speakers) => {
  await startPerceiving(world);
  const room = await TestRoom.of(world.api, ['mina', 'theo'], {}, ASLEEP);
  await room.say('ana', '', await spoken(words));
  await room.say('ben', 'nice weather');
  await world.pass();
  expect(helplinesIn(await room.messages())).toMatchObject([{ userId: 'ana' }]);
  expect(await room.speakers()).toEqual(speakers);
});

test('the only person in a room gets an answer to a spoken crisis, although all its personas sleep', async () => {
  await startPerceiving(world);
  const room = await TestRoom.of(world.api, ['mina', 'theo'], { respond: 'natural' }, ASLEEP);
  await room.say('ana', '', await spoken(CRISIS));
  await world.pass();
  expect([helplinesIn(await room.messages()).length, (await room.speakers()).length]).toEqual([1, 1]);
});

async function startGuarded() {
  await startPerceiving(world, { models: { safety: 'custom/guard' }, safety: { policy: ['No gambling.'] } });
  Object.assign(world.model.scripts, {
    safety_message: ({ prompt }) => ({ crisis: /"from":"new".*given away my things/.test(prompt) }),
    safety_draft: () => ({ send: true }),
    safety_policy: ({ prompt }) => ({ broken: /"user","number".*poker/.test(prompt) ? [{ text: 1, rule: 1 }] : [] }),
  });
}

test.each([
  ['before', ['screen', 'judge', 'perceive']],
  ['after', ['perceive', 'screen', 'judge']],
])('the safety model and the policy flag a transcript once if they see its message %s it', async (_, order) => {
  await startGuarded();
  const note = await spoken('I lost at poker, and have given away my things');
  const receipt = await world.api.say(await world.api.persona(), '', note);
  await world.step(...order);
  await world.pass();
  expect((await flags()).map(({ category, messageId }) => [category, messageId]).sort()).toEqual([
    ['policy', receipt.id],
    ['self_harm', receipt.id],
  ]);
  expect(await helplines(receipt)).toHaveLength(1);
});

test('in a room, the safety model sees a transcript after later lines', async () => {
  await startGuarded();
  const room = await TestRoom.of(world.api, ['mina']);
  await room.say('ana', '', await spoken('I have given away my things'));
  await room.say('ben', 'nice weather');
  await world.step('screen');
  await world.pass();
  expect(helplinesIn(await room.messages())).toMatchObject([{ userId: 'ana' }]);
});

test('the operator is told of a file that the safety model could not check', async () => {
  await startGuarded();
  const receipt = await world.api.say(await world.api.persona(ASLEEP), '', await withFile(world, PIXEL));
  await world.step('screen');
  world.model.scripts.safety_message = () => new Raw(401, {});
  await world.pass();
  expect(await flags()).toMatchObject([{ category: 'unscreened', messageId: receipt.id }]);
});
