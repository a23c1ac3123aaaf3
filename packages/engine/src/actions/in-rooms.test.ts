import { DAY, HOUR, iso, MINUTE } from '@kith/contracts';
import { say, situationIn, use } from '@kith/fixtures/acting';
import { Api } from '@kith/fixtures/api';
import { dataOf, lastPrompt, quietRoom } from '@kith/fixtures/room-stage';
import { START, useWorld } from '@kith/fixtures/world';
import { Raw } from '@kith/testkit';
import { expect, test } from 'vitest';

const world = useWorld();

const calls = async () => (await world.api.all('/v1/action-calls')).reverse();
const requests = () => world.receiver.requests.items.map(({ event }) => event.data);

/** Mina has `book` and the built-in actions. `chat` runs what is due, with the model's next answers. */
async function stage(approval = 'none') {
  const { api, model, receiver } = world;
  const room = await quietRoom(world, ['mina', 'theo']);
  const settings = { description: 'Books.', parameters: { type: 'object' }, url: receiver.url, approval };
  receiver.secret = (await api.put('/v1/personas/mina/actions/book', settings)).secret;
  receiver.respond = () => new Raw(200, 'table seven');
  for (const name of ['set_reminder', 'hand_off']) await api.put(`/v1/personas/mina/actions/${name}`, {});
  const answers = [];
  let count = 0;
  model.scripts.reply = (call) => {
    const answer = answers.shift() ?? say(`answer ${++count}`);
    return typeof answer === 'function' ? answer(call) : answer;
  };
  function chat(...next) {
    answers.push(...next);
    return world.pass();
  }
  return { room, chat };
}

test('when several users wait, each call is made in a turn that has one user’s lines', async () => {
  const { room, chat } = await stage();
  const lines = [];
  for (const userId of ['ana', 'ben'])
    lines.push(await room.say(userId, `Mina, book for ${userId}`, { metadata: { userId } }));
  await chat(use('book'), use('book'), say('Done, Ana.'), use('book'), say('Done, Ben.'));

  expect(requests()).toMatchObject(['ana', 'ben'].map((userId) => ({ userId, roomId: room.id, metadata: { userId } })));
  const [, forAna, , forBen] = world.model.named('reply');
  expect(forAna.prompt).not.toContain('book for ben');
  expect(forBen.prompt).not.toContain('table seven');
  expect(await dataOf(room, 'turn.completed')).toMatchObject(lines.map(({ id }) => ({ messageIds: [id] })));
  expect(await dataOf(room, 'action.completed')).toMatchObject([{ userId: 'ana' }, { userId: 'ben' }]);
  expect(await world.api.all(`/v1/action-calls?roomId=${room.id}`)).toHaveLength(2);
  expect(await world.api.all('/v1/action-calls?roomId=other')).toEqual([]);
});

test('a call that another persona or an operator draws is for no user', async () => {
  const { room, chat } = await stage();
  await room.say('ana', 'Theo, hello');
  await chat(say('Mina, book it'), use('set_reminder', { about: 'x', inMinutes: 5 }), use('book', { n: 1 }));
  await room.say('ben', 'Mina, hello');
  await room.ask('mina', { instruction: 'book a table' });
  await world.step('open');
  await chat(use('book', { n: 2 }), use('book', { n: 2 }));
  expect((await calls()).map(({ name, status, userId }) => [name, status, userId])).toEqual([
    ['set_reminder', 'refused', ''],
    ['book', 'succeeded', ''],
    ['book', 'succeeded', ''],
  ]);
  for (const data of await dataOf(room, 'action.requested')) expect(data).not.toHaveProperty('userId');
});

test('only the user who was asked can confirm, in the chat or with a token', async () => {
  const { room, chat } = await stage('user');
  await room.say('ana', 'Mina, book');
  await chat(use('book'), say('Shall I, Ana?'));
  const [{ id }] = await calls();
  const confirm = use('confirm_call', { id, approve: true });
  await room.say('ben', 'Mina, yes');
  await chat(confirm);
  await room.sayAs('theo', 'Mina, yes');
  await chat(confirm);
  const { token } = await world.api.post('/v1/tokens', { userId: 'ben' });
  const ben = new Api(world.api.url, token);
  expect((await ben.raw('POST', `/v1/action-calls/${id}/decision`, { approve: true })).status).toBe(404);
  expect(await ben.all('/v1/action-calls')).toEqual([]);

  // Ana's line is in the turn too, and must not lend Ben's yes her name.
  await room.say('ben', 'Mina, yes do it');
  await room.say('ana', 'Mina, let me think');
  await chat(confirm, confirm);
  expect([(await calls())[0].status, requests()]).toEqual(['waiting', []]);

  await room.say('ana', 'Mina, yes');
  await chat(confirm);
  expect(requests()).toMatchObject([{ userId: 'ana' }]);
});

test('a reminder keeps its user’s clock, is not another’s to cancel, and says whom it is for', async () => {
  const { room, chat } = await stage();
  await world.api.put('/v1/users/ana', { timezone: 'Asia/Tokyo' });
  await room.say('ana', 'Mina, remind me');
  await chat(use('set_reminder', { about: 'tea', at: '2027-03-02 06:00' }));
  expect(iso((await world.pending('open')).dueAt)).toBe(iso(START + 9 * HOUR));
  const [{ id }] = await calls();
  await room.say('ben', 'Mina, remind me');
  await chat(use('set_reminder', { about: 'bus', inMinutes: 600 }), use('cancel_reminder', { id }));
  expect((await calls()).at(-1)).toMatchObject({ name: 'cancel_reminder', status: 'invalid' });

  world.model.scripts.reply = () => new Raw(401);
  await world.pass(DAY);
  expect((await room.lines()).slice(-2)).toEqual(['mina: Ana, Reminder: tea', 'mina: Ben, Reminder: bus']);
  expect(situationIn(world.model.named('reply').at(-1)).yourActions).toMatchObject([{ forUser: 'Ben' }]);
  const turns = await world.api.all(`/v1/turns?roomId=${room.id}`);
  expect(turns.flatMap(({ trigger, userId }) => (trigger === 'reminder' ? userId : []))).toEqual(['ben', 'ana']);
});

test('one user’s full list of reminders leaves room for another’s', async () => {
  const { room, chat } = await stage();
  const remind = (n) => use('set_reminder', { about: `r${n}`, inMinutes: 600 });
  for (let n = 0; n < 21; n += 3) {
    await room.say('ana', 'Mina, more');
    await chat(remind(n), remind(n + 1), remind(n + 2));
  }
  await room.say('ben', 'Mina, me too');
  await chat(remind(0));
  expect((await calls()).slice(-3).map(({ status }) => status)).toEqual(['succeeded', 'refused', 'succeeded']);
  expect(lastPrompt(world)).not.toContain('r19');
});

test('a turn that waits for its call leaves the floor', async () => {
  const { room, chat } = await stage();
  world.receiver.respond = () => new Raw(503);
  await room.say('ana', 'Mina, book');
  await chat(use('book'));
  await room.say('ben', 'Theo, hello');
  await chat();
  expect(await room.speakers()).toEqual(['theo']);
  await world.pass(MINUTE);
  expect(await room.speakers()).toEqual(['theo', 'mina']);
});

test('a hand-off pauses the whole room until it is resumed', async () => {
  const { room, chat } = await stage();
  await room.say('ana', 'Mina and Theo, get me a human');
  await chat(use('hand_off'));
  await world.pass(HOUR);
  expect(await room.speakers()).toEqual(['mina']);
  expect(await world.api.get(room.path)).toMatchObject({
    paused: true,
    handedOff: true,
    turns: [{ personaId: 'theo', deferred: { reason: 'paused' } }],
  });
  expect((await world.api.get('/v1/fleet')).handOffs).toBe(1);
  expect(await room.change({ paused: false })).toMatchObject({ handedOff: false });
  await chat();
  expect(await room.speakers()).toEqual(['mina', 'theo']);
});

test.each([
  ['its persona leaves', (room) => room.change({ personaIds: ['theo'] }), 'The persona left the room.'],
  ['its action is deleted', () => world.api.delete('/v1/personas/mina/actions/book'), 'The action was taken away.'],
])('a waiting call ends with an event when %s', async (_, change, error) => {
  const { room, chat } = await stage('operator');
  await room.say('ana', 'Mina, book');
  await chat(use('book'));
  await change(room);
  await chat();
  expect(await dataOf(room, 'action.completed')).toMatchObject([
    { personaId: 'mina', userId: 'ana', status: 'refused', error },
  ]);
  expect(await world.pending('act')).toBeUndefined();
});
