import { DAY, HOUR, iso, MINUTE } from '@kith/contracts';
import { Stage, say, situationIn, use } from '@kith/fixtures/acting';
import { START, useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';

const world = useWorld();

async function withAction(name, persona = {}) {
  const stage = await new Stage(world).set(null, persona);
  await world.api.put(`/v1/personas/mina/actions/${name}`, {});
  return stage;
}

const said = async ({ conversationId }) =>
  (await world.api.events(conversationId)).filter(({ type }) => type === 'message.sent');
const conversationOf = ({ conversationId }) => `/v1/conversations/${conversationId}`;
const inAnHour = use('set_reminder', { about: 'the oven', inMinutes: 60 });

test('"text me at six" is six on the user\'s clock, through the persona\'s sleep, an opt-out and a restart', async () => {
  const stage = await withAction('set_reminder', { routine: [{ start: '13:00', end: '23:30', activity: 'sleep' }] });
  await world.api.put('/v1/users/ana', { timezone: 'America/New_York' });
  await stage.chat(
    'text me at six',
    use('set_reminder', { about: 'the gym', at: '2027-03-01 18:00' }),
    say('will do'),
    say('gym time'),
  );
  expect(stage.prompt).toContain('"usersClock":"Monday 2027-03-01 07:00"');
  await world.api.patch(conversationOf(stage), { openers: false });
  await world.restart();
  await world.pass(DAY);
  expect((await said(stage)).slice(1)).toMatchObject([
    { timestamp: '2027-03-01T23:00:00.000Z', data: { trigger: 'reminder', text: 'gym time' } },
  ]);
  expect(stage.prompt).toMatch(/the gym[^{]*"tellTheUserNow":"The time that they asked for has come/);
});

test.each([
  [{ at: '2027-03-01 11:59' }, 'within a year from now, which is Monday 2027-03-01 12:00'],
  [{ inMinutes: 1e9 }, 'within a year'],
  [{ at: '2027-02-30 10:00' }, 'no such date'],
  [{ at: 'six' }, 'must match pattern'],
  [{ at: '2027-03-02 10:00', inMinutes: 5 }, 'not both'],
  [{}, 'Give "at" or "inMinutes"'],
])('a reminder for %j is invalid', async (when, error) => {
  const stage = await withAction('set_reminder');
  await stage.chat('remind me', use('set_reminder', { about: 'x', ...when }));
  expect(await stage.calls()).toMatchObject([{ status: 'invalid', error: expect.stringContaining(error) }]);
  expect(await world.pending('open')).toBeUndefined();
});

test('a reminder is not lost to a user who writes just then', async () => {
  const stage = await withAction('set_reminder');
  await stage.chat('remind me', inAnHour, say('ok'));
  await world.step('open', 'recall');
  await stage.chat('hey', say());
  expect(await stage.bubbles()).toEqual(['ok', 'Reminder: the oven']);
  expect(world.model.named('reply').at(-1).pending).toEqual(['hey']);
});

test('a reminder comes after a reply that is being written', async () => {
  const stage = await withAction('set_reminder');
  await stage.chat('remind me', inAnHour, say('ok'));
  await stage.post('hey', () => world.step('open').then(() => say('hello')), say());
  await world.step('recall', 'draft');
  await world.pass(MINUTE);
  expect(await stage.bubbles()).toEqual(['ok', 'hello', 'Reminder: the oven']);
});

test('reminders end the wait of a turn whose persona is away, and outwait a pause', async () => {
  const stage = await withAction('set_reminder');
  await stage.chat('remind me', inAnHour, use('set_reminder', { about: 'the cat', inMinutes: 120 }), say('ok'));
  await world.api.put('/v1/personas/mina/availability', { mode: 'offline' });
  await stage.chat('hey', say(), say());
  await world.pass(90 * MINUTE);
  await world.api.patch(conversationOf(stage), { paused: true });
  await world.pass(3 * DAY);
  await world.api.patch(conversationOf(stage), { paused: false });
  await world.pass();
  expect((await said(stage)).slice(1).map(({ timestamp, data }) => [timestamp, data.text])).toEqual([
    [iso(START + HOUR), 'Reminder: the oven'],
    [iso(world.clock.now()), 'Reminder: the cat'],
  ]);
});

test('a reminder can be cancelled, and sets no other when it is due', async () => {
  const stage = await withAction('set_reminder');
  await stage.chat('remind me', inAnHour, use('set_reminder', { about: 'the cat', inMinutes: 120 }), say('ok'));
  const cancel = (call) => use('cancel_reminder', { id: situationIn(call).yourActions[0].id });
  await stage.chat('not the oven', cancel, say('cancelled'), inAnHour);
  await world.pass(DAY);
  expect(await stage.bubbles()).toEqual(['ok', 'cancelled', 'Reminder: the cat']);
  expect(await stage.audited()).toContain('cancelled persona');
});

test('a hand-off pauses the conversation at once, says so, and holds later messages until a human ends it', async () => {
  const stage = await withAction('hand_off', { pace: 'brisk' });
  await stage.post(
    'a human please',
    use('hand_off', { reason: 'billing' }),
    say('Sure.', 'Someone will be with you shortly.'),
  );
  await world.step('recall', 'draft');
  expect(await world.api.get(conversationOf(stage))).toMatchObject({ paused: true });
  await world.step('draft', 'send');
  await stage.post('thanks');
  await world.pass(HOUR);
  expect(await stage.bubbles()).toEqual(['Sure.']);

  await world.api.patch(conversationOf(stage), { paused: false });
  await world.pass(MINUTE);
  expect(await stage.bubbles()).toEqual(['Sure.', 'unscripted']);
});

test('a hand-off that an operator takes back before the reply does not pause again', async () => {
  const stage = await withAction('hand_off');
  await stage.post('a human please', use('hand_off'), say('one'));
  await world.step('recall', 'draft');
  await world.api.patch(conversationOf(stage), { paused: false });
  await world.pass();
  await stage.chat('hi', say('two'));
  expect(await stage.bubbles()).toEqual(['one', 'two']);
});

test("a search finds this user's memories alone, and what is forgotten leaves its result", async () => {
  const stage = await withAction('search_memory');
  const { api } = world;
  const remember = async (userId, text) => {
    const { id } = await api.post('/v1/conversations', { personaId: 'mina', userId });
    return `/v1/conversations/${id}/memories/${(await api.post(`/v1/conversations/${id}/memories`, { text })).id}`;
  };
  const fact = await remember('ana', 'The parrot is called Kiwi.');
  await remember('ben', 'The parrot is called Mango.');
  await stage.chat('guess', use('search_memory', { query: 'parrot' }));
  expect(JSON.stringify(situationIn(world.model.named('reply').at(-1)).yourActions)).toContain('Kiwi');
  expect(stage.prompt).not.toContain('Mango');

  await api.delete(fact);
  await stage.chat('and now?');
  expect(stage.prompt + JSON.stringify(await stage.calls())).not.toContain('Kiwi');
});

test('the offline model sets reminders, asks, takes a yes and hands off', async () => {
  await world.restart({ model: 'offline', modelUrl: undefined });
  const stage = await new Stage(world).set({ approval: 'user' });
  for (const name of ['set_reminder', 'hand_off']) await world.api.put(`/v1/personas/mina/actions/${name}`, {});
  for (const text of ['text me at six', '/book {"people": 2}', 'yes']) await stage.chat(text);
  await world.pass(6 * HOUR);
  await stage.chat('can I talk to a human?');
  expect((await stage.calls()).map(({ name, status }) => `${name} ${status}`)).toEqual([
    'set_reminder succeeded',
    'book succeeded',
    'hand_off succeeded',
  ]);
  expect((await stage.bubbles()).join(' ')).toMatch(
    /18:00.*Shall I.*table.*Reminder: text me at six.*A person will take over/s,
  );
});
