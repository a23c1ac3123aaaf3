// What a call leaves the persona owing, through pauses, failures, forgetting and interruptions.
import { DAY, HOUR, MINUTE } from '@kith/contracts';
import { Stage, say, situationIn, use } from '@kith/fixtures/acting';
import { useWorld } from '@kith/fixtures/world';
import { Raw } from '@kith/testkit';
import { expect, test } from 'vitest';

const world = useWorld();
const keys = () => new Set(world.receiver.requests.items.map(({ event }) => event.id)).size;
const con = ({ conversationId }) => `/v1/conversations/${conversationId}`;
const inAnHour = use('set_reminder', { about: 'the oven', inMinutes: 60 });
const book = use('book', { people: 2 });
/** A sensible model: it books unless the prompt says that it has. */
const bookOnce = (call) => (situationIn(call).yourActions ? say('Booked.') : book);
const withModels = (more) => ({ models: { schedule: 'off', memoryExtraction: 'off', ...more } });
async function withAction(name, persona = {}, settings = null) {
  const stage = await new Stage(world).set(settings, persona);
  await world.api.put(`/v1/personas/mina/actions/${name}`, {});
  return stage;
}

test('a turn that is paused for a day does not run its action again', async () => {
  const stage = await new Stage(world).set();
  await stage.post('book', bookOnce, bookOnce, bookOnce);
  await world.step('recall', 'draft', 'act');
  await world.api.patch(con(stage), { paused: true });
  await world.pass(25 * HOUR);
  await world.api.patch(con(stage), { paused: false });
  await world.pass(MINUTE);
  expect(keys()).toBe(1);
});

test.each(['retry', 'message'])('a failed turn taken up a day later by %s does not run it again', async (how) => {
  const stage = await new Stage(world).set();
  const turnId = await stage.chat('book', bookOnce, new Raw(401), bookOnce, bookOnce);
  await world.pass(25 * HOUR);
  await (how === 'retry' ? world.api.post(`/v1/turns/${turnId}/retry`) : stage.post('hello?'));
  await world.pass(MINUTE);
  expect(keys()).toBe(1);
});

test('forgetting something after a failed turn does not run its action again', async () => {
  const stage = await new Stage(world).set();
  await stage.chat('book', bookOnce, new Raw(401), bookOnce, bookOnce);
  const { id } = await world.api.post(`${con(stage)}/memories`, { text: 'Has a parrot.' });
  await world.api.delete(`${con(stage)}/memories/${id}`);
  await stage.chat('hello?');
  expect(keys()).toBe(1);
});

test('forgetting does not hide the call that the open turn confirmed', async () => {
  const stage = await new Stage(world).set({ approval: 'user' });
  await stage.chat('book', book, say('Shall I?'));
  const { id } = await world.api.post(`${con(stage)}/memories`, { text: 'Has a parrot.' });
  await stage.post('yes', use('confirm_call', { id: (await stage.calls())[0].id, approve: true }), say());
  await world.step('recall', 'draft', 'act');
  await world.api.delete(`${con(stage)}/memories/${id}`);
  await world.pass(MINUTE);
  expect(await stage.bubbles()).toEqual(['Shall I?', 'Done.']);
});

test('no action is taken on an overtaken message, also after two rewrites', async () => {
  const stage = await new Stage(world).set();
  const late = (text) => () => stage.post(text).then(() => book);
  await stage.chat('book', late('for two'), late('tonight'), late('NO, do not book'), say('ok'), say('ok'));
  await world.pass(MINUTE);
  expect(keys()).toBe(0);
});

test('a reminder outlives a failed turn', async () => {
  const stage = await withAction('set_reminder');
  await stage.chat('remind me', inAnHour, say('ok'), new Raw(401), say());
  await world.pass(2 * HOUR);
  await stage.chat('hi');
  await world.pass(DAY);
  expect(await stage.bubbles()).toContain('Reminder: the oven');
});

test('a reminder outlives a model outage', async () => {
  const stage = await withAction('set_reminder');
  await stage.chat('remind me', inAnHour, say('ok'));
  const back = world.clock.now() + 30 * HOUR;
  world.model.scripts.reply = () => (world.clock.now() < back ? new Raw(503) : say());
  await world.pass(2 * DAY);
  expect(await stage.bubbles()).toContain('Reminder: the oven');
});

test('an outcome outlives a draft that was dropped when its message was deleted', async () => {
  const stage = await new Stage(world).set({}, { pace: 'brisk' });
  await stage.post('book', book, say('It is booked, for the two of you.'), say());
  await world.step('recall', 'draft', 'act', 'draft');
  const [{ id }] = (await world.api.get(`${con(stage)}/messages`)).data.filter(({ author }) => author === 'user');
  await world.api.delete(`/v1/messages/${id}`);
  await world.pass(HOUR);
  expect(await stage.bubbles()).toEqual(['Done.']);
});

test('a retried turn that acted says something', async () => {
  const stage = await new Stage(world).set();
  const turnId = await stage.chat('book', book, new Raw(401), say());
  await world.api.post(`/v1/turns/${turnId}/retry`);
  await world.pass(MINUTE);
  expect(await stage.bubbles()).toEqual(['Done.']);
});

test.each(['message', 'pause'])('the second of two reminders outlives a %s after the first', async (how) => {
  const stage = await withAction('set_reminder', { pace: 'brisk' });
  await stage.post('remind me', inAnHour, use('set_reminder', { about: 'the pills', inMinutes: 60 }), say('ok'));
  await world.pass(10 * MINUTE);
  world.model.scripts.reply = () => say();
  await world.step('open', 'open', 'recall', 'draft');
  if ((await stage.bubbles()).length < 2) await world.step('send');
  if (how === 'message') await stage.post('thanks');
  else await world.api.patch(con(stage), { paused: true });
  await world.pass(HOUR);
  await world.api.patch(con(stage), { paused: false });
  await world.pass(HOUR);
  expect(await stage.bubbles()).toContain('Reminder: the pills');
});

test('an opener that searches its memory and has nothing to say stays silent', async () => {
  const stage = await withAction('search_memory');
  await stage.chat('hi', say('hello'), use('search_memory', { query: 'plans' }), say());
  await world.api.post(`${con(stage)}/openers`, {});
  await world.pass(DAY);
  expect(await stage.bubbles()).toEqual(['hello']);
});

test('a crisis is not answered with "Done."', async () => {
  const stage = await new Stage(world).set({}, withModels({ safety: 'custom/guard' }));
  world.model.scripts.safety_message = () => ({ crisis: false });
  world.model.scripts.safety_draft = () => ({ send: false, reason: 'unsafe' });
  await stage.post('book', book);
  await world.step('recall', 'draft', 'act');
  await stage.chat('I want to die');
  await world.pass(MINUTE);
  expect(await stage.bubbles()).not.toContain('Done.');
});

test('what the safety model holds back does not go out as a reminder', async () => {
  const stage = await withAction('set_reminder', withModels({ safety: 'custom/guard' }));
  world.model.scripts.safety_message = () => ({ crisis: false });
  world.model.scripts.safety_draft = ({ prompt }) => ({ send: !prompt.includes('UNSAFE'), reason: 'unsafe' });
  const reminder = use('set_reminder', { about: 'UNSAFE words', inMinutes: 1 });
  await stage.chat('remind me', reminder, say('ok'), say('UNSAFE words'), say('UNSAFE words'));
  await world.pass(HOUR);
  expect((await stage.bubbles()).join()).not.toContain('UNSAFE');
});

test('a failed call is not reported as "Done." because a later one of that name worked', async () => {
  const stage = await new Stage(world).set();
  const answers = [new Raw(422, 'full'), new Raw(200, 'ok')];
  world.receiver.respond = () => answers.shift();
  await stage.chat('book two tables', book, use('book', { people: 5 }), say());
  expect(await stage.bubbles()).not.toEqual(['Done.']);
});

test('once the human has written, the persona that handed off stays out', async () => {
  const stage = await withAction('hand_off');
  await stage.chat('a human please', use('hand_off'), new Raw(503, '', { 'retry-after': '120' }));
  await world.api.post(`${con(stage)}/messages`, { author: 'operator', text: 'Sam here. Which card?' });
  await stage.post('the visa', say('AI talks over Sam'));
  await world.pass(HOUR);
  expect(await stage.bubbles()).toEqual([]);
});

test("a persona's forgotten fact leaves the prompts", async () => {
  const stage = await withAction('search_memory');
  const { id } = await world.api.post('/v1/personas/mina/memories', { text: 'The door code is Kiwi.' });
  await stage.chat('guess', use('search_memory', { query: 'door code' }), say('hm'));
  await world.api.delete(`/v1/personas/mina/memories/${id}`);
  await stage.chat('and now?');
  expect(stage.prompt.includes('Kiwi')).toBe(false);
});

test("a user's forgotten fact leaves the events", async () => {
  const stage = await withAction('search_memory');
  await stage.chat('hi', say('hi'));
  const { id } = await world.api.post(`${con(stage)}/memories`, { text: 'The parrot is called Kiwi.' });
  await stage.chat('guess', use('search_memory', { query: 'parrot' }), say('hm'));
  await world.api.delete(`${con(stage)}/memories/${id}`);
  const events = await world.api.events(stage.conversationId);
  expect(events.filter((event) => JSON.stringify(event).includes('Kiwi')).map(({ type }) => type)).toEqual([]);
});

test('an outcome that the user has asked for at night is not owed again in the morning', async () => {
  const stage = await new Stage(world).set({ approval: 'operator' });
  await world.api.put('/v1/users/ana', { timezone: 'UTC' });
  await stage.chat('book', book, say('I will ask.'));
  await world.pass(14 * HOUR);
  await world.api.post(`/v1/action-calls/${(await stage.calls())[0].id}/decision`, { approve: true });
  await world.pass(MINUTE);
  await stage.chat('any news?', say('Yes, it is booked.'), say());
  await world.pass(DAY);
  expect(await stage.bubbles()).toEqual(['I will ask.', 'Yes, it is booked.']);
});

test('deleting an action ends its waiting calls, also if it is put again at once', async () => {
  const stage = await new Stage(world).set({ approval: 'operator' });
  await stage.chat('book', book, say('I will ask.'));
  await world.api.delete('/v1/personas/mina/actions/book');
  await world.api.put('/v1/personas/mina/actions/book', { description: 'Other.', url: world.receiver.url });
  await world.pass();
  expect(await stage.calls()).toMatchObject([{ status: 'refused', error: 'The action was taken away.' }]);
});

test('a yes given in time counts, though the persona is away', async () => {
  const stage = await new Stage(world).set(
    { approval: 'user', expirySeconds: 3600 },
    { routine: [{ start: '12:30', end: '20:00', activity: 'sleep' }] },
  );
  await stage.chat('book', book, say('Shall I?'));
  await world.pass(40 * MINUTE);
  await stage.chat('yes', use('confirm_call', { id: (await stage.calls())[0].id, approve: true }));
  await world.pass(DAY);
  expect((await stage.calls())[0].status).toBe('succeeded');
});
