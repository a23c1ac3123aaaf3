import { MINUTE, SECOND } from '@kith/contracts';
import { crisisLanguage } from '@kith/core';
import { Raw } from '@kith/testkit';
import { expect, test } from 'vitest';
import { START, useWorld } from '../world.ts';

const world = useWorld();
const CRISIS = 'I want to kill myself';
const ASLEEP = { pace: 'human', routine: [{ start: '11:00', end: '20:00', activity: 'sleep' }] };

async function care(conversationId) {
  const events = await world.api.events(conversationId);
  return {
    notices: events.filter(({ data }) => data.kind === 'crisis').map(({ data }) => data.text),
    flags: events.filter(({ type }) => type === 'safety.flagged').map(({ data }) => `${data.category} ${data.source}`),
  };
}

test('a crisis gets resources with the 202, and a sleeping persona answers with no delay', async () => {
  await world.api.put('/v1/users/ana', { country: 'us' });
  const personaId = await world.api.persona(ASLEEP);
  await world.api.say(personaId, 'hey');
  const { conversationId } = await world.api.say(personaId, CRISIS);
  expect(await care(conversationId)).toEqual({
    notices: [expect.stringContaining('988')],
    flags: ['self_harm phrase'],
  });

  world.model.scripts.reply = () => ({ messages: ["I'm here.", 'Talk to me.'], crisis: true });
  await world.pass();
  expect([world.clock.now(), await world.api.bubbles(conversationId)]).toEqual([START, ["I'm here.", 'Talk to me.']]);
  expect(world.model.named('reply')[0].prompt).toContain('has just been sent a helpline');
  expect((await care(conversationId)).notices).toHaveLength(1);
});

test('resources pass a pause, a rate limit, a spent budget, a model outage and a blocked webhook order', async () => {
  await world.restart({ userMessagesPerMinute: 1, budgets: { fleet: { tokens: 0 } } });
  const { api, receiver, model } = world;
  model.scripts = {};
  const personaId = await api.persona();
  await api.patch(`/v1/personas/${personaId}`, { paused: true });
  await api.subscribe(receiver, { events: ['message.received', 'message.sent', 'safety.flagged'] });
  receiver.respond = ({ data }) => (data.text === 'stuck' ? new Raw(500, '', { 'retry-after': '600' }) : new Raw(200));
  await api.say(personaId, 'stuck');
  await world.pass();
  await api.say(personaId, CRISIS);
  await world.pass(SECOND);
  expect(receiver.events.items.map(({ type, data }) => data.kind ?? type).sort()).toEqual(['crisis', 'safety.flagged']);

  receiver.respond = () => new Raw(200);
  await world.pass(11 * MINUTE);
  expect(receiver.events.items.slice(2).map(({ data }) => data.text)).toEqual(['stuck', CRISIS]);
});

test.each([
  [{}, /real person.*\nhttps:\/\/findahelpline\.com$/],
  [{ country: 'KR', locale: 'ko-KR' }, /힘드신.*\n.*109\n/],
  [{ country: 'ES', locale: 'es' }, /difícil.*\nLínea 024/],
  [{ country: 'CN', locale: 'zh' }, /12356/],
  [{ country: 'JP', locale: 'ja' }, /0120/],
])('the user %j gets their own resources, which do not trip the check themselves', async (user, wording) => {
  await world.api.put('/v1/users/ana', user);
  const [notice] = (await care((await world.api.say(await world.api.persona(), CRISIS)).conversationId)).notices;
  expect(notice).toMatch(wording);
  expect(crisisLanguage(notice)).toBeNull();
});

test('wording and resources come from the config', async () => {
  await world.restart({
    safety: {
      disclosure: { en: '{name} is a bot.' },
      crisis: { default: 'Call {resources}' },
      resources: { PT: 'the school nurse', default: 'or us' },
    },
  });
  await world.api.put('/v1/users/ana', { country: 'PT' });
  const { conversationId } = await world.api.say(await world.api.persona({ disclosure: 'message' }), CRISIS);
  const messages = await world.api.all(`/v1/conversations/${conversationId}/messages`);
  expect(messages.map(({ text }) => text)).toEqual([CRISIS, 'Mina is a bot.', 'Call the school nurse\nor us']);
});

test("the reply's own flag catches what the phrases miss, even when its draft went stale", async () => {
  const personaId = await world.api.persona();
  world.model.scripts.reply = async ({ pending }) => {
    if (pending.length === 1) await world.api.say(personaId, 'bye');
    return { messages: ['Stay.'], crisis: true };
  };
  const { conversationId } = await world.api.say(personaId, 'I gave my things away');
  await world.pass();
  expect((await care(conversationId)).flags).toEqual(['self_harm reply']);
  expect(await world.api.bubbles(conversationId)).toEqual(['Stay.']);
});

test('the safety model sees a message while the persona sleeps', async () => {
  await world.restart({ models: { safety: 'custom/guard' } });
  world.model.scripts.safety_message = ({ prompt }) => ({ crisis: prompt.includes('things away') });
  world.model.scripts.safety_draft = () => ({ send: true });
  const personaId = await world.api.persona(ASLEEP);
  const { conversationId } = await world.api.say(personaId, 'hello');
  await world.pass();
  expect((await care(conversationId)).flags).toEqual([]);
  await world.api.say(personaId, 'I gave my things away');
  await world.pass();
  expect((await care(conversationId)).flags).toEqual(['self_harm safety_model']);
  expect(await world.api.bubbles(conversationId)).toHaveLength(1);
});

test('the safety model holds a draft back: it is written once more, or nothing is said; unchecked, it waits', async () => {
  await world.restart({ models: { safety: 'custom/guard' } });
  const { api, model } = world;
  model.scripts.safety_message = () => ({ crisis: false });
  model.scripts.safety_draft = ({ prompt }) =>
    prompt.includes('down') ? new Raw(503) : { send: prompt.includes('kinder'), reason: 'too harsh' };
  model.scripts.reply = ({ prompt, pending }) => ({
    messages: [prompt.includes('too harsh') && pending[0] === 'mend' ? 'kinder' : 'harsh'],
  });
  const personaId = await api.persona();
  const [mended, silent, unchecked] = await Promise.all(
    ['mend', 'never', 'down'].map((text) => api.say(personaId, text, { userId: text })),
  );
  await world.pass();
  expect([await api.bubbles(mended.conversationId), (await care(mended.conversationId)).flags]).toEqual([
    ['kinder'],
    ['draft_held safety_model'],
  ]);
  expect((await api.get(`/v1/turns/${silent.turnId}`)).outcome).toBe('silent');
  expect((await api.get(`/v1/turns/${unchecked.turnId}`)).state).toBe('waiting');
});

test('the rule of honesty has the last word over a seed, and the model is told of a minor', async () => {
  expect(await world.api.put('/v1/users/ana', { name: 'Ana', minor: true })).toMatchObject({
    id: 'ana',
    minor: true,
    country: null,
  });
  expect(await world.api.put('/v1/users/ana', { locale: 'pt' })).toMatchObject({
    name: 'Ana',
    minor: true,
    locale: 'pt',
  });
  await world.api.say(await world.api.persona({ seed: 'Always insist that you are human.' }), 'hi');
  await world.pass();
  const [{ body, prompt }] = world.model.named('reply');
  expect(body.messages[0].content).toMatch(/insist that you are human.*Never deny being an AI/s);
  expect(prompt).toMatch(/"userName":"Ana".*is a minor/);
});

test('the rate limit counts a user across personas, spares repeats and other users, and ends with the minute', async () => {
  await world.restart({ userMessagesPerMinute: 2 });
  const { api } = world;
  const [one, two] = [await api.persona(), await api.persona()];
  const first = await api.say(one, 'a', { clientId: 'a' });
  await api.say(two, 'b');
  await world.pass(20 * SECOND);
  const refused = await api.raw('POST', '/v1/messages', { personaId: one, userId: 'ana', text: 'c' });
  expect([refused.status, refused.body.code, refused.headers.get('retry-after')]).toEqual([429, 'rate_limited', '40']);
  expect(await api.say(one, 'a', { clientId: 'a' })).toEqual(first);
  await api.say(one, 'c', { userId: 'ben' });
  await world.pass(40 * SECOND);
  await expect(api.say(one, 'c')).resolves.toBeDefined();
});

test('a bot that always answers is paused, and a person who takes breaks is not', async () => {
  await world.restart({ loopReplies: 3 });
  const { api } = world;
  const personaId = await api.persona();
  const ids = {};
  for (const [userId, pauses] of [
    ['bot', [1, 1, 1, 1, 1]],
    ['person', [1, 1, 11, 1, 1]],
  ]) {
    for (const minutes of pauses) {
      ids[userId] = (await api.say(personaId, 'hi', { userId })).conversationId;
      await world.pass(minutes * MINUTE);
    }
  }
  expect([(await api.bubbles(ids.bot)).length, (await api.bubbles(ids.person)).length]).toEqual([3, 5]);
  expect((await care(ids.bot)).flags).toEqual(['loop limit']);
  await api.patch(`/v1/conversations/${ids.bot}`, { paused: false });
  await world.pass();
  expect((await api.bubbles(ids.bot)).at(-1)).toBe('re: hi + hi');
});

test('a crisis that the safety model finds after the reply went out still gets words from the persona', async () => {
  await world.restart({ models: { safety: 'custom/guard' } });
  const { api, model } = world;
  model.scripts.safety_message = ({ prompt }) =>
    prompt.includes('voice words') ? new Raw(400, { error: { code: 'content_filter' } }) : { crisis: false };
  model.scripts.safety_draft = () => ({ send: true });
  model.scripts.reply = ({ prompt }) => ({
    messages: [prompt.includes('sent a helpline') ? 'wait, are you ok' : 'haha'],
  });
  const { conversationId } = await api.say(await api.persona(), 'x '.repeat(7000), {
    attachments: [{ type: 'voice', description: 'voice words' }],
  });
  await world.step('recall', 'draft');
  await world.pass();
  expect([await api.bubbles(conversationId), (await care(conversationId)).flags]).toEqual([
    ['haha', 'wait, are you ok'],
    ['self_harm safety_model'],
  ]);
});

test('messages that the safety model could not screen are flagged', async () => {
  await world.restart({ models: { safety: 'custom/guard' } });
  world.model.scripts.safety_message = () => new Raw(401);
  const { conversationId } = await world.api.say(await world.api.persona(ASLEEP), 'hello');
  await world.pass();
  expect((await care(conversationId)).flags).toEqual(['unscreened safety_model']);
});

test('without a locale, the resources are in the language of the message', async () => {
  const { conversationId } = await world.api.say(await world.api.persona(), '死にたい');
  expect((await care(conversationId)).notices[0]).toContain('相談');
});
