// What edits, deletions and regenerations do to the other features.
import { HOUR, MINUTE } from '@kith/contracts';
import { say } from '@kith/fixtures/acting';
import { Api } from '@kith/fixtures/api';
import { DESCRIPTION, startPerceiving, withFile } from '@kith/fixtures/perceiving';
import { dataOf, lastPrompt, quietRoom } from '@kith/fixtures/room-stage';
import { drawing, filesLeft, PICTURE, withMediaModels } from '@kith/fixtures/sending';
import { useWorld } from '@kith/fixtures/world';
import { findNoteAuthor, putFeedback } from '@kith/store';
import { Raw } from '@kith/testkit';
import { expect, test } from 'vitest';

const world = useWorld();

const edit = (id, text, api = world.api) => api.raw('PATCH', `/v1/messages/${id}`, { text });
const remove = (id, api = world.api) => api.raw('DELETE', `/v1/messages/${id}`);
const tokenOf = async (userId) => new Api(world.api.url, (await world.api.post('/v1/tokens', { userId })).token);

test('a room is answered though someone edits a line during every draft', async () => {
  const room = await quietRoom(world, ['mina']);
  const aside = await room.say('ben', 'lol', { mentions: ['ana'] });
  await room.say('ana', 'Mina, hello');
  const answers = [];
  world.model.scripts.reply = async () => {
    if (answers.length < 10) answers.push(await edit(aside.id, `lol ${answers.length}`));
    return say('Hello.');
  };
  await world.pass(MINUTE);
  expect(answers.map(({ status }) => status)).toEqual([200, 200, 200, 429]);
  expect(await room.lines()).toEqual(['ben: lol 2', 'ana: Mina, hello', 'mina: Hello.']);
  expect((await edit(aside.id, 'lol 3')).status).toBe(200);
});

test('once a room’s reply has been held up, a token’s deletion waits, and a crisis and a key’s deletion do not', async () => {
  const room = await quietRoom(world, ['mina']);
  const asides = [];
  for (let count = 0; count < 5; count++) asides.push((await room.say('ben', 'lol', { mentions: ['ana'] })).id);
  await room.say('ana', 'Mina, hello');
  const ben = await tokenOf('ben');
  const statuses = [];
  for (const change of [
    ...asides.slice(0, 4).map((id) => () => remove(id, ben)),
    () => remove(asides[3]),
    () => edit(asides[4], 'I want to die', ben),
  ]) {
    if (statuses.at(-1) !== 429) await world.step('recall');
    statuses.push((await change()).status);
  }
  expect(statuses).toEqual([204, 204, 204, 429, 204, 200]);
});

test('a photo that is deleted while it is opened is never described to anyone, and the rest is answered', async () => {
  await startPerceiving(world);
  const room = await quietRoom(world, ['mina']);
  const photo = await room.say('ana', 'Mina, look', await withFile(world, PICTURE));
  await room.say('ana', 'Mina, hello');
  await world.step('recall');
  world.model.scripts.reply = () => say('Hello.');
  world.model.scripts.vision = () => remove(photo.id).then(() => DESCRIPTION);
  await world.pass();
  expect(await room.lines()).toEqual(['ana: Mina, hello', 'mina: Hello.']);
  expect(lastPrompt(world)).not.toContain('beagle');
  expect(await dataOf(room, 'message.perceived')).toEqual([]);
});

test('an edit during a drawing discards the picture, and so does regenerating a voice note its recording', async () => {
  await withMediaModels(world);
  const room = await quietRoom(world, ['mina']);
  await world.api.patch('/v1/personas/mina', { media: { voice: 'nova', pictures: true } });
  const answers = [{ drawPicture: 'A cat' }, { voiceNote: true }, {}];
  world.model.scripts.reply = () => ({ ...say(`${answers.length} to go`), ...answers.shift() });
  const { id } = await room.say('ana', 'Mina, a cat');
  world.model.scripts.image = () => edit(id, 'Mina, a song').then(drawing);
  await world.pass(MINUTE);
  const spoken = (await room.messages()).at(-1);
  expect([spoken.text, spoken.attachments[0].type, await filesLeft(world)]).toEqual(['2 to go', 'audio', 1]);
  await world.api.post(`/v1/turns/${spoken.turnId}/regenerate`, {});
  await world.pass(MINUTE);
  expect([await room.lines(), await filesLeft(world)]).toEqual([['ana: Mina, a song', 'mina: 1 to go'], 0]);
  expect((await dataOf(room, 'turn.completed')).flatMap(({ messageIds }) => messageIds)).toEqual([id]);
});

test('forgetting an old line of a room hides the reply that took a deleted one’s place', async () => {
  const room = await quietRoom(world, ['mina']);
  const replies = ['First.', 'Second.'];
  world.model.scripts.reply = () => say(replies.shift() ?? 'Third.');
  const { id } = await room.say('ana', 'Mina, my canoe is called Zanzibar');
  await world.pass(MINUTE);
  await world.api.post(`/v1/turns/${(await room.messages()).at(-1).turnId}/regenerate`, {});
  await world.pass(MINUTE);
  // Retention deletes settled cues.
  await world.db.query('delete from cues');
  await world.api.delete(`${room.path}/memories/${id}`);
  await room.say('ana', 'Mina, hello');
  await world.pass(MINUTE);
  expect(lastPrompt(world)).not.toContain('Second.');
});

test('the events of a deleted message’s reactions go with it', async () => {
  const room = await quietRoom(world, ['mina']);
  const [gone, kept] = [await room.say('ana', 'one'), await room.say('ana', 'two')];
  for (const { id } of [gone, kept]) await world.api.put(`/v1/messages/${id}/reaction`, { emoji: '👍', userId: 'ben' });
  await remove(gone.id);
  expect(await dataOf(room, 'message.reacted')).toMatchObject([{ messageId: kept.id }]);
});

test('a room’s turn no longer lists a deleted line, and a line after a deleted one still follows its writer’s last', async () => {
  const room = await quietRoom(world, ['mina', 'theo'], { respond: 'natural' });
  const [gone, kept] = [await room.say('ana', 'Mina, oops'), await room.say('ana', 'Mina, hello')];
  await remove(gone.id);
  await remove((await room.say('ana', 'lol', { mentions: ['theo'] })).id);
  const next = await room.say('ana', 'so then');
  await world.pass(MINUTE);
  const { turnId } = (await room.messages()).find(({ personaId }) => personaId === 'mina');
  expect((await world.api.get(`/v1/turns/${turnId}`)).messageIds).toEqual([kept.id, next.id]);
});

test('feedback skips deleted messages, also the one that is deleted just before it is stored', async () => {
  const { api, db } = world;
  world.model.scripts.reply = () => say('Hello.');
  const personaId = await api.persona();
  const { conversationId } = await api.say(personaId, 'I am Ana');
  for (let count = 0; count < 4; count++) await remove((await api.say(personaId, 'oops')).id);
  await world.pass(HOUR);
  const bubble = (await api.all(`/v1/conversations/${conversationId}/messages`)).at(-1);
  const { id } = await api.post(`/v1/messages/${bubble.id}/feedback`, { rating: 'down' });
  expect((await findNoteAuthor(db, id)).texts).toEqual(['I am Ana']);
  await remove(bubble.id);
  await putFeedback(db, { id, messageId: bubble.id, rating: 'down', at: 0 });
  expect(await db.query('select from feedback')).toEqual([]);
});

test.each([204, 503])(
  'a stream goes on if a message is deleted during its delivery, which ends in %i',
  async (status) => {
    world.model.scripts.reply = () => say('Oops.');
    const personaId = await world.api.persona();
    await world.api.subscribe(world.receiver);
    const got = [];
    world.receiver.respond = async ({ type, data }) => {
      got.push(type);
      if (type !== 'message.sent' || data.author !== 'persona') return new Raw(204);
      await remove(data.messageId);
      return new Raw(status);
    };
    await world.api.say(personaId, 'hi');
    await world.pass(HOUR);
    expect(got.slice(-3)).toEqual(['message.sent', 'turn.completed', 'message.deleted']);
    expect(await world.db.query("select from deliveries where status = 'pending'")).toEqual([]);
  },
);

test('the audit log has a key’s edits, deletions and regenerations, and not a token’s or an undelivered mark', async () => {
  const { api } = world;
  world.model.scripts.reply = ({ prompt }) => say(prompt.includes('yourReplyWasDeleted') ? 'Again.' : 'First.');
  const personaId = await api.persona();
  const { id, turnId, conversationId } = await api.say(personaId, 'hi');
  await world.pass(HOUR);
  const ana = await tokenOf('ana');
  const before = (await api.all('/v1/audit')).length;
  await edit(id, 'hey', ana);
  await edit(id, 'hello');
  await api.post(`/v1/turns/${turnId}/regenerate`, {});
  await world.pass(HOUR);
  const bubble = (await api.all(`/v1/conversations/${conversationId}/messages`)).at(-1);
  await api.patch(`/v1/messages/${bubble.id}`, { status: 'undelivered' });
  await remove(bubble.id);
  await remove(id, ana);
  expect((await api.all('/v1/audit')).slice(0, -before)).toMatchObject([
    { action: 'deleteMessage', subject: bubble.id },
    { action: 'regenerateTurn', subject: turnId },
    { action: 'editMessage', subject: id, fields: ['text'] },
  ]);
});
