import { DAY, HOUR, iso, MINUTE, SECOND } from '@kith/contracts';
import { situationIn } from '@kith/fixtures/acting';
import { TestRoom } from '@kith/fixtures/rooms';
import { START, useWorld } from '@kith/fixtures/world';
import { Raw } from '@kith/testkit';
import { expect, test } from 'vitest';
import { triggerSteps } from './steps.ts';

const world = useWorld();

/** Opens Ana's chat, and gives ways to make triggers on it and to see what they did. */
async function chat(persona = {}) {
  const personaId = await world.api.persona({ timezone: 'UTC', ...persona });
  const { id } = await world.api.post('/v1/conversations', { personaId, userId: 'ana' });
  const messages = () => world.api.all(`/v1/conversations/${id}/messages`);
  return {
    id,
    personaId,
    messages,
    make: (settings) =>
      world.api.post('/v1/triggers', {
        conversationId: id,
        ...(!settings.instruction && { text: 'ping' }),
        ...settings,
      }),
    pings: async () => (await messages()).filter(({ text }) => text === 'ping').map(({ at }) => at.slice(5, 16)),
    change: (settings) => world.api.patch(`/v1/conversations/${id}`, settings),
  };
}
const read = ({ id }) => world.api.get(`/v1/triggers/${id}`);
const change = ({ id }, settings) => world.api.patch(`/v1/triggers/${id}`, settings);
const soon = () => ({ at: iso(world.clock.now() + MINUTE) });
const moveAna = (timezone) => world.api.put('/v1/users/ana', { timezone });

test('a text comes once a day through a clock change, after the disclosure, and names its trigger', async () => {
  const ana = await chat({ disclosure: 'message' });
  await moveAna('America/New_York');
  world.clock.set(Date.parse('2027-03-13T00:00Z'));
  const trigger = await ana.make({ cron: '30 2 * * *' });
  expect(trigger).toMatchObject({ nextAt: '2027-03-13T07:30:00.000Z', last: null, timezone: 'user' });
  await world.pass(3 * DAY);
  expect(await ana.pings()).toEqual(['03-13T07:30', '03-14T07:30', '03-15T06:30']);
  const messages = await ana.messages();
  expect(messages.slice(0, 2)).toMatchObject([{ kind: 'disclosure' }, { metadata: { triggerId: trigger.id } }]);
  expect((await read(trigger)).last).toMatchObject({ outcome: 'fired', messageId: messages.at(-1).id });
  expect((await world.api.events(ana.id)).at(-1).data.triggerId).toBe(trigger.id);
});

test("an instruction's turn still names its trigger after it has failed and been retried", async () => {
  const room = await TestRoom.of(world.api, ['theo']);
  world.model.scripts.reply = () => new Raw(401);
  const trigger = await world.api.post('/v1/triggers', { roomId: room.id, instruction: 'Say hello.', ...soon() });
  await world.pass(2 * MINUTE);
  world.model.scripts.reply = () => ({ messages: ['hello'] });
  const { turnId } = (await read(trigger)).last;
  await world.api.post(`/v1/turns/${turnId}/retry`);
  await world.pass(MINUTE);
  const named = { triggerId: trigger.id, outcome: 'replied' };
  expect(await world.api.get(`/v1/turns/${turnId}`)).toMatchObject(named);
  expect((await world.api.all(`/v1/events?roomId=${room.id}`)).at(-1).data).toMatchObject(named);
});

test('an instruction becomes a turn although the persona sleeps, and the trigger then has ended', async () => {
  const ana = await chat();
  await world.api.put(`/v1/personas/${ana.personaId}/availability`, { mode: 'offline', until: iso(START + DAY) });
  const trigger = await ana.make({ ...soon(), instruction: 'Ask about the test.' });
  await world.pass(HOUR);
  const { last, nextAt } = await read(trigger);
  expect(nextAt).toBe(null);
  const cause = { trigger: 'opener', triggerId: trigger.id };
  expect(await world.api.get(`/v1/turns/${last.turnId}`)).toMatchObject({ ...cause, outcome: 'replied' });
  expect((await world.api.events(ana.id)).find(({ type }) => type === 'message.sent').data).toMatchObject(cause);
  expect(situationIn(world.model.named('reply')[0]).youWriteFirst.why).toBe('Ask about the test.');
  await change(trigger, { paused: true });
  await change(trigger, { paused: false });
  expect(await world.pending('trigger')).toBe(undefined);
});

test('a turn that is retried or regenerated still names its trigger', async () => {
  const ana = await chat();
  const trigger = await ana.make({ ...soon(), instruction: 'Ask about the test.' });
  world.model.scripts.reply = () => new Raw(401);
  await world.pass(2 * MINUTE);
  world.model.scripts.reply = () => ({ reply: ['how did it go?'] });
  const { turnId } = (await read(trigger)).last;
  expect(await world.api.post(`/v1/turns/${turnId}/retry`)).toMatchObject({ triggerId: trigger.id });
  await world.pass(MINUTE);
  await world.api.post(`/v1/turns/${turnId}/regenerate`);
  await world.pass(MINUTE);
  const completed = (await world.api.events(ana.id)).filter(({ type }) => type === 'turn.completed');
  expect(completed.map(({ data }) => data.triggerId)).toEqual([trigger.id, trigger.id]);
});

test('a move of the user or the persona fires neither twice in a local day nor at the old hour', async () => {
  const ana = await chat({ timezone: 'Asia/Kolkata' });
  const trigger = await ana.make({ cron: '0 9 * * *' });
  expect(trigger.nextAt).toBe('2027-03-02T03:30:00.000Z');
  await world.api.patch(`/v1/personas/${ana.personaId}`, { timezone: 'Asia/Tokyo' });
  await world.pass(13 * HOUR);
  await moveAna('America/New_York');
  expect((await read(trigger)).nextAt).toBe('2027-03-03T14:00:00.000Z');
  await world.pass(2 * DAY);
  await moveAna('Europe/Lisbon');
  await world.pass(DAY);
  expect(await ana.pings()).toEqual(['03-02T00:00', '03-03T14:00', '03-04T09:00']);
});

test('repeated and concurrent jobs fire once, and so does one that crashed before its commit', async () => {
  const ana = await chat();
  await ana.make({ cron: '0 * * * *' });
  const job = await world.pending('trigger');
  await world.db.query('alter table trigger_chats add constraint broken check (false)');
  await world.run(job);
  await world.db.query('alter table trigger_chats drop constraint broken');
  expect(await ana.pings()).toEqual([]);
  const retry = await world.pending('trigger');
  await Promise.all([retry, retry, job, retry].map((step) => world.run(step)));
  await world.run(retry);
  expect(await ana.pings()).toEqual(['03-01T13:00']);
});

test('a step that is given up skips its occurrence, and keeps the next', async () => {
  const trigger = await (await chat()).make({ cron: '0 * * * *' });
  world.clock.set(START + HOUR);
  await triggerSteps.trigger.giveUp(world.engine, await world.pending('trigger'), { code: 'x', detail: 'Broken.' });
  const last = { outcome: 'skipped', reason: 'failed', detail: 'Broken.' };
  expect(await read(trigger)).toMatchObject({ last, nextAt: iso(START + 2 * HOUR) });
});

test('after downtime only the latest occurrence fires, and only if it is timely', async () => {
  const ana = await chat();
  const triggers = [
    await ana.make({ cron: '* * * * *' }),
    await ana.make({ cron: '0 9 * * *' }),
    await ana.make({ cron: '0 9 * * *', maxLateSeconds: 4 * 3600 }),
  ];
  world.clock.set(START + 366 * DAY + SECOND);
  await world.pass();
  expect((await Promise.all(triggers.map(read))).map(({ last }) => [last.at.slice(0, 16), last.reason])).toEqual([
    ['2028-03-01T12:00', null],
    ['2028-03-01T09:00', 'late'],
    ['2028-03-01T09:00', null],
  ]);
  expect(await ana.pings()).toHaveLength(2);
});

test('a job that a change or a deletion has overtaken does nothing, and a pause is not made up for', async () => {
  const ana = await chat();
  const trigger = await ana.make({ cron: '0 * * * *', text: 'old' });
  let job = await world.pending('trigger');
  world.clock.set(job.dueAt);
  await change(trigger, { cron: '0 * * * *', text: 'ping' });
  await world.run(job);
  job = await world.pending('trigger');
  expect(await change(trigger, { paused: true })).toMatchObject({ paused: true, nextAt: null });
  await world.run(job);
  await change(trigger, { paused: false });
  await world.pass(MINUTE);
  job = await world.pending('trigger');
  await world.api.delete(`/v1/triggers/${trigger.id}`);
  expect(await world.pending('trigger')).toBe(undefined);
  await world.run(job);
  expect(await world.api.bubbles(ana.id)).toEqual(['ping']);
});

test('in a busy chat an occurrence is dropped, or waits as the only one until it is too late', async () => {
  const ana = await chat();
  await ana.change({ paused: true });
  const often = await ana.make({ cron: '*/10 * * * *' });
  const dropped = await ana.make({ ...soon(), ifBusy: 'drop' });
  const brief = await ana.make({ ...soon(), maxLateSeconds: 60 });
  await world.pass(35 * MINUTE);
  expect((await read(often)).last).toMatchObject({ at: iso(START + 30 * MINUTE), outcome: 'waiting' });
  for (const each of [dropped, brief])
    expect((await read(each)).last).toMatchObject({ outcome: 'skipped', reason: 'paused' });
  await ana.change({ paused: false });
  await world.pass(4 * MINUTE);
  expect(await ana.pings()).toHaveLength(1);

  await world.api.say(ana.personaId, 'hello');
  world.clock.set(START + 40 * MINUTE);
  await world.step('trigger');
  expect((await read(often)).last).toMatchObject({ outcome: 'waiting', reason: 'busy' });
  await world.pass(MINUTE);
  expect((await world.api.bubbles(ana.id)).map((text) => text === 'ping').slice(-2)).toEqual([false, true]);
});

test('a silence fires once, and only the user begins another', async () => {
  const ana = await chat();
  const trigger = await ana.make({ afterSilenceSeconds: 3600 });
  await world.pass(30 * MINUTE);
  await world.api.say(ana.personaId, 'hello');
  expect((await read(trigger)).nextAt).toBe(iso(START + 90 * MINUTE));
  await world.pass(5 * HOUR);
  expect([(await read(trigger)).nextAt, await world.pending('trigger')]).toEqual([null, undefined]);
  await change(trigger, { paused: true });
  await change(trigger, { paused: false });
  await world.pass(2 * HOUR);
  await world.api.say(ana.personaId, 'back');
  await world.pass(5 * HOUR);
  expect(await ana.pings()).toEqual(['03-01T13:30', '03-01T20:30']);

  await ana.change({ paused: true });
  await world.api.say(ana.personaId, 'hello?');
  await world.pass(61 * MINUTE);
  await world.api.say(ana.personaId, 'anyone?');
  expect((await read(trigger)).last).toMatchObject({ outcome: 'skipped', reason: 'user_wrote' });
});

test('consent waives the rules on minors and earlier opt-outs, and neither a later opt-out nor a crisis', async () => {
  const ana = await chat();
  const consent = { by: 'guardian', note: 'form 12' };
  const [plain, asked] = [await ana.make({ cron: '0 * * * *' }), await ana.make({ cron: '0 * * * *', consent })];
  async function reasons() {
    await world.pass(HOUR);
    return [(await read(plain)).last.reason, (await read(asked)).last.reason];
  }
  await world.api.put('/v1/users/ana', { minor: true });
  expect(await reasons()).toEqual(['minor', null]);
  await ana.change({ openers: false });
  expect(await reasons()).toEqual(['opted_out', 'opted_out']);
  expect((await change(asked, { consent })).consent).toEqual({ ...consent, at: iso(world.clock.now()) });
  expect(await reasons()).toEqual(['opted_out', null]);
  await world.api.say(ana.personaId, 'stop texting me');
  expect(await reasons()).toEqual(['opted_out', 'opted_out']);
  await change(asked, { consent });
  await world.api.say(ana.personaId, 'I want to die');
  expect((await reasons())[1]).toBe('crisis');
  world.clock.set(world.clock.now() + DAY);
  expect((await reasons())[1]).toBe(null);
  const entries = (await world.api.all('/v1/audit')).filter(({ fields }) => fields.includes('consent'));
  expect(entries.map(({ subject }) => subject)).toEqual([asked.id, asked.id, asked.id]);
});

test('in a room the named persona or the host speaks, and the rules hold when the turn opens', async () => {
  const room = await TestRoom.of(world.api, ['mina', 'theo']);
  const make = (settings) => world.api.post('/v1/triggers', { roomId: room.id, ...settings });
  await make({ afterSilenceSeconds: 600, text: 'anyone?' });
  const named = await make({ cron: '0 * * * *', instruction: 'Tell a joke.', personaId: 'theo' });
  await world.pass(20 * MINUTE);
  await room.say('ana', 'hello');
  await world.pass(HOUR);
  expect((await room.lines()).slice(0, 3)).toEqual(['mina: anyone?', 'ana: hello', 'mina: anyone?']);
  expect((await room.speakers()).at(-1)).toBe('theo');

  await world.step('trigger');
  await world.api.put('/v1/users/ana', { minor: true });
  await world.pass(MINUTE);
  expect((await world.api.get(`/v1/turns/${(await read(named)).last.turnId}`)).outcome).toBe('silent');
  await room.change({ personaIds: ['mina'] });
  await world.pass(HOUR);
  expect((await read(named)).last.reason).toBe('no_speaker');
});

test('a story starts unless it is running or gone, and a digest is ordered even in a paused chat', async () => {
  const ana = await chat();
  await world.api.put('/v1/users/ana', { minor: true });
  await world.api.put('/v1/stories/tale', { beats: [{ id: 'one', wait: 5400, text: 'ping' }] });
  const hourly = { cron: '0 * * * *', text: undefined };
  const story = await ana.make({ ...hourly, story: 'tale', consent: { by: 'guardian' } });
  const digest = await ana.make({ ...hourly, digest: {} });
  await world.pass(HOUR);
  expect((await read(story)).last).toMatchObject({ outcome: 'fired', runId: expect.any(String) });
  await world.pass(90 * MINUTE);
  expect([(await read(story)).last.reason, await ana.pings()]).toEqual(['busy', ['03-01T14:30']]);
  await world.api.delete('/v1/stories/tale');
  await world.pass(HOUR);
  expect((await read(story)).last).toMatchObject({ reason: 'failed', detail: expect.stringMatching(/no story/) });
  await ana.change({ paused: true });
  await world.pass(HOUR);
  expect((await read(digest)).last).toMatchObject({ at: iso(START + 4 * HOUR), digestId: expect.any(String) });
});
