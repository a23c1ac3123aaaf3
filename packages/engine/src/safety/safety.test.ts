import { DAY, HOUR, LIMITS, MINUTE, SECOND } from '@kith/contracts';
import { crisisLanguage } from '@kith/core';
import { Stage, say, use } from '@kith/fixtures/acting';
import { Api } from '@kith/fixtures/api';
import { START, useWorld } from '@kith/fixtures/world';
import { moderation, Raw } from '@kith/testkit';
import { expect, test } from 'vitest';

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

test("a reminder's turn that takes over a crisis from a failed turn answers the crisis, and reminds later", async () => {
  const stage = await new Stage(world).set(null);
  await world.api.put('/v1/personas/mina/actions/set_reminder', {});
  await stage.chat('remind me', use('set_reminder', { about: 'the oven', inMinutes: 60 }), say('I will.'));
  await stage.chat(CRISIS, () => new Raw(401));
  expect(await stage.bubbles()).toEqual(['I will.']);

  stage.willAnswer(say("I'm here."), say('The oven!'));
  await world.pass(HOUR);
  expect(stage.prompt).toContain('has just been sent a helpline');
  expect(await stage.bubbles()).toEqual(['I will.', "I'm here."]);
  await world.pass(15 * MINUTE);
  expect(await stage.bubbles()).toEqual(['I will.', "I'm here.", 'The oven!']);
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
  [{ locale: 'en-GB' }, /number\.\nSamaritans 116 123\nhttps:\/\/findahelpline\.com$/],
  [{ locale: 'zh-Hant-TW' }, /1925\nhttps/],
  [{ timezone: 'Asia/Kolkata' }, /14416\nhttps/],
  [{ timezone: 'us/eastern' }, /988\)\nhttps/],
  [{ timezone: 'Australia/Perth', locale: 'en-US' }, /number\.\nLifeline 13 11 14\nhttps/],
  [{ timezone: 'UTC', locale: 'pt-BR' }, /CVV 188\nhttps/],
  [{ country: 'PT', timezone: 'Europe/Madrid', locale: 'en-US' }, /number\.\nhttps/],
  [{ timezone: 'Africa/Nairobi', locale: 'en' }, /number\.\nhttps/],
])('the user %j gets their own resources, which do not trip the check themselves', async (user, wording) => {
  await world.api.put('/v1/users/ana', user);
  const [notice] = (await care((await world.api.say(await world.api.persona(), CRISIS)).conversationId)).notices;
  expect(notice).toMatch(wording);
  expect(crisisLanguage(notice)).toBeNull();
});

test("a zone also finds the operator's own helpline", async () => {
  await world.restart({ safety: { resources: { PT: 'the school nurse' } } });
  await world.api.put('/v1/users/ana', { timezone: 'Atlantic/Azores' });
  const { conversationId } = await world.api.say(await world.api.persona(), CRISIS);
  expect((await care(conversationId)).notices).toEqual([expect.stringContaining('\nthe school nurse\nhttps')]);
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

/** A caller that has used up its limit of one request a minute. */
async function overItsLimit() {
  const { key } = await world.api.post('/v1/keys', { name: 'app', role: 'chat', requestsPerMinute: 1 });
  const caller = new Api(world.api.url, key);
  await caller.raw('GET', '/v1/personas');
  return caller;
}

async function userOverTheLimit() {
  await world.restart({ userMessagesPerMinute: 1 });
  await world.api.say(await world.api.persona(), 'hi');
  await world.pass();
  return world.api;
}

test.each([
  ['a key, for one user', overItsLimit, () => 'ana'],
  ['a key, for many users', overItsLimit, (index) => `user${index}`],
  ['a user', userOverTheLimit, () => 'ana'],
])(
  'over the limit of %s, each crisis is stored and gets the helpline, and three get a reply',
  async (_, over, userOf) => {
    const personaId = await world.api.persona();
    const caller = await over();
    await world.pass();
    const before = world.model.named('reply').length;
    const receipts = [];
    for (let index = 0; index < 30; index++) {
      receipts.push(await caller.say(personaId, `${index}: ${CRISIS}`, { userId: userOf(index) }));
      await world.pass();
    }
    const conversationIds = [...new Set(receipts.map(({ conversationId }) => conversationId))];
    const lists = await Promise.all(conversationIds.map((id) => world.api.all(`/v1/conversations/${id}/messages`)));
    const count = (author) => lists.flat().filter((message) => message.author === author).length;
    expect([count('user'), count('system'), count('persona')]).toEqual([30, 30, 3]);
    expect(world.model.named('reply')).toHaveLength(before + 3);
    expect(await world.api.get(`/v1/turns/${receipts[29].turnId}`)).toMatchObject({
      state: 'completed',
      outcome: 'silent',
      code: 'rate_limited',
    });

    await world.pass(MINUTE);
    const { conversationId } = await caller.say(personaId, 'still here', { userId: userOf(29) });
    await world.pass();
    expect((await world.api.bubbles(conversationId)).at(-1)).toBe('re: still here');
    expect(world.model.named('reply').at(-1).prompt).toContain(`29: ${CRISIS}`);
  },
);

test('a flood leaves no model work for later, and the next minute has its own three replies', async () => {
  const personaId = await world.api.persona({ openers: true });
  const caller = await overItsLimit();
  world.model.scripts.memory_extraction = () => ({ facts: [], summary: '' });
  for (let index = 0; index < 6; index++)
    await caller.say(personaId, `flooder${index}: ${CRISIS}`, { userId: `u${index}` });
  await world.pass(MINUTE);
  await caller.raw('GET', '/v1/personas');
  await caller.say(personaId, `flooder6: ${CRISIS}`, { userId: 'u6' });
  await world.pass(2 * DAY);
  const seen = world.model.calls.items.flatMap(({ prompt }) => prompt.match(/flooder\d/g) ?? []);
  expect([...new Set(seen)].sort()).toEqual(['flooder0', 'flooder1', 'flooder2', 'flooder6']);
});

test('a flood hurries a waiting turn, and does not have its draft written again and again', async () => {
  const personaId = await world.api.persona(ASLEEP);
  const caller = await overItsLimit();
  for (const userId of ['a', 'b', 'c']) await caller.say(personaId, CRISIS, { userId });
  await world.pass();
  const { conversationId, turnId } = await world.api.say(personaId, 'hey');
  let drafts = 0;
  world.model.scripts.reply = async () => {
    if (++drafts < 5) await caller.say(personaId, CRISIS);
    return { messages: ['Stay.'] };
  };
  expect((await caller.say(personaId, CRISIS)).turnId).toBe(turnId);
  await world.pass();
  expect([drafts, await world.api.bubbles(conversationId)]).toEqual([1, ['Stay.']]);
  expect((await care(conversationId)).notices).toHaveLength(2);
});

test('a phrase is found after the most combining marks that a message can hold, also over a limit', async () => {
  const marks = '\u0301\u0323'.repeat(LIMITS.text / 2);
  const attachments = (last) =>
    [...Array(LIMITS.attachments - 1).fill(marks), last].map((description) => ({ type: 'voice', description }));
  const personaId = await world.api.persona();
  const caller = await overItsLimit();
  const harmless = { personaId, userId: 'ana', attachments: attachments(marks) };
  expect((await caller.raw('POST', '/v1/messages', harmless)).status).toBe(429);
  const { conversationId } = await caller.say(personaId, '', {
    attachments: attachments(`${marks.slice(30)} ${CRISIS}`),
  });
  expect((await care(conversationId)).flags).toEqual(['self_harm phrase']);
});

const MODERATOR = 'custom/omni-moderation-latest';

test('a moderation endpoint screens messages for self-harm alone, and is metered', async () => {
  await world.restart({ models: { safety: MODERATOR } });
  const { api, model } = world;
  const flags = { 'I could strangle my boss': ['violence'], 'look\nI gave my things away': ['self-harm/intent'] };
  model.scripts.moderation = ({ body }) => moderation(body, (text) => flags[text] ?? []);
  const personaId = await api.persona(ASLEEP);
  const { conversationId } = await api.say(personaId, 'I could strangle my boss');
  await world.pass();
  expect((await care(conversationId)).flags).toEqual([]);
  await api.say(personaId, 'look', { attachments: [{ type: 'voice', description: 'I gave my things away' }] });
  await world.pass();
  expect((await care(conversationId)).flags).toEqual(['self_harm safety_model']);
  expect(await api.bubbles(conversationId)).toHaveLength(1);
  expect(await api.all('/v1/usage')).toContainEqual(expect.objectContaining({ purpose: 'safety', calls: 3 }));
});

test.each([
  ['violence', false, 'mild'],
  ['sexual', false, 'strong'],
  ['sexual', true, 'mild'],
])(
  'a draft that is moderated as %s, with minor %s, ends as %s, and the trace says why',
  async (category, minor, sent) => {
    await world.restart({ models: { safety: MODERATOR } });
    const { api, model } = world;
    await api.put('/v1/users/ana', { minor });
    model.scripts.moderation = ({ body }) => moderation(body, (text) => (text === 'strong' ? [category] : []));
    model.scripts.reply = ({ prompt }) => ({
      messages: [prompt.includes(`flagged as ${category}`) ? 'mild' : 'strong'],
    });
    const { conversationId, turnId } = await api.say(await api.persona(), 'hi');
    await world.pass();
    expect(await api.bubbles(conversationId)).toEqual([sent]);
    const { trace } = await api.get(`/v1/turns/${turnId}`);
    expect(trace.find(({ name }) => name === 'turn.vetted').data).toMatchObject({
      model: MODERATOR,
      prompt: [{ content: 'strong' }],
      send: sent === 'strong',
    });
  },
);

test('a chat model stands in for a moderation endpoint that is down', async () => {
  await world.restart({ models: { safety: [MODERATOR, 'custom/guard'] } });
  world.model.scripts.moderation = () => new Raw(503);
  world.model.scripts.safety_message = () => ({ crisis: true });
  world.model.scripts.safety_draft = () => ({ send: true });
  const { conversationId } = await world.api.say(await world.api.persona(ASLEEP), 'I gave my things away');
  await world.pass();
  expect((await care(conversationId)).flags).toEqual(['self_harm safety_model']);
});
