import { LIMITS, MINUTE } from '@kith/contracts';
import { Api, TEST_KEY } from '@kith/fixtures/api';
import { TestRoom } from '@kith/fixtures/rooms';
import { filesLeft, offeredIn, PICTURE, putPicture } from '@kith/fixtures/sending';
import { useWorld } from '@kith/fixtures/world';
import { exifWith, jpegWith } from '@kith/testkit';
import { expect, test } from 'vitest';

const world = useWorld();

const PATH = '/v1/personas/mina';
const media = { pictures: 'gallery' };

async function download(path) {
  const response = await fetch(world.api.url + path, { headers: { authorization: `Bearer ${TEST_KEY}` } });
  return response.ok ? Buffer.from(await response.arrayBuffer()) : response.status;
}

/** Makes Mina, who sends the first picture that she is offered. */
async function mina(pictures, settings = {}) {
  await world.api.persona({ id: 'mina', media, ...settings });
  for (const [name, description] of Object.entries(pictures)) await putPicture(world, 'mina', name, description);
  world.model.scripts.reply = (call) => ({
    messages: [`${['here', 'look', 'this one', 'and now', 'again'][world.model.named('reply').length - 1]}`],
    sendPicture: offeredIn(call)[0],
  });
}

/** Gives the first bubble of the reply. */
async function ask(text, more) {
  const { conversationId, turnId } = await world.api.say('mina', text, more);
  await world.pass();
  const messages = await world.api.all(`/v1/conversations/${conversationId}/messages`);
  return messages.find((message) => message.author === 'persona' && message.turnId === turnId);
}

const fileOf = ({ attachments: [{ fileId }] }) => download(`/v1/files/${fileId}`);

test('a picture is put, listed, read without its metadata, replaced and deleted', async () => {
  await mina({ shop: 'The shop' });
  const path = `${PATH}/gallery/${encodeURIComponent('고양이')}`;
  const picture = await world.api.put(`${path}?description=Cat`, jpegWith(exifWith('private')));
  expect(picture).toMatchObject({ name: '고양이', description: 'Cat', mediaType: 'image/jpeg', url: path });
  expect(await download(picture.url)).toEqual(jpegWith());
  await world.api.put(`${path}?description=Kitten`, PICTURE);
  const { data } = await world.api.get(`${PATH}/gallery`);
  expect([data.map(({ description }) => description), await filesLeft(world)]).toEqual([['The shop', 'Kitten'], 2]);
  await world.api.delete(path);
  expect([await download(path), await filesLeft(world)]).toEqual([404, 1]);
  expect((await world.api.raw('DELETE', path)).body.code).toBe('picture_not_found');
});

test.each([
  ['a?description=x', '<svg onload="alert(1)"/>', 'invalid_image'],
  ['a?description=x', PICTURE.subarray(0, -3), 'invalid_image'],
  ['a?description=x', Buffer.alloc(LIMITS.imageBytes + 1), 'body_too_large'],
  ['a', PICTURE, 'invalid_request'],
  [`a?description=${'x'.repeat(501)}`, PICTURE, 'invalid_request'],
  ['two%20words?description=x', PICTURE, 'invalid_request'],
])('a faulty upload is refused and nothing is kept: %#', async (end, bytes, code) => {
  await mina({});
  expect((await world.api.raw('PUT', `${PATH}/gallery/${end}`, bytes)).body.code).toBe(code);
  expect(await filesLeft(world)).toBe(0);
});

test('a full gallery takes no new name, and a prompt lists only the pictures that fit best', async () => {
  await mina({ zebra: 'Tulips in a bucket' });
  await world.db.query(
    `with made as (insert into files select 'f' || n, 'ready', 'postgres', 'image/png', 1, null, null, null, 0
       from generate_series(2, $1::int) n returning id)
     insert into gallery_pictures select key, made.id, 'A wall', made.id from made, personas`,
    [LIMITS.galleryPictures],
  );
  expect((await world.api.raw('PUT', `${PATH}/gallery/new?description=x`, PICTURE)).body.code).toBe('gallery_full');
  await putPicture(world, 'mina', 'zebra', 'Tulips in a vase');
  expect((await ask('Do you have a tulip?')).text).toBe('📷 Tulips in a vase');
  expect(offeredIn(world.model.named('reply')[0])).toHaveLength(12);
});

test('a user gets no picture twice, unless it is the one asked for or none is left', async () => {
  await mina({ a: 'My cat', b: 'The shop' });
  const texts = [];
  for (const text of ['anything', 'your cat', 'another', 'another']) texts.push((await ask(text)).text);
  expect(texts).toEqual(['📷 My cat', '📷 My cat', '📷 The shop', '📷 My cat']);
  expect((await ask('anything', { userId: 'ben' })).text).toBe('📷 My cat');
});

test('gallery pictures have a cap', async () => {
  await world.restart({ galleryPicturesPerDay: 1 });
  await mina({ a: 'My cat', b: 'The shop' });
  expect([(await ask('one')).text, (await ask('two')).text]).toEqual(['📷 My cat', 'look']);
});

test('a reply that names a picture which does not exist is written again', async () => {
  await mina({ cat: 'My cat' });
  world.model.scripts.reply = (call) =>
    offeredIn(call).length > 0 ? { messages: ['here is my dog'], sendPicture: 'dog' } : { messages: ['I have none'] };
  expect((await ask('your dog?')).text).toBe('I have none');
});

test('a picture that is deleted after the draft does not go out, nor do the texts about it', async () => {
  await mina({ cat: 'My cat' }, { pace: 'brisk' });
  const { conversationId } = await world.api.say('mina', 'your cat?');
  await world.step('recall', 'draft');
  await world.api.delete(`${PATH}/gallery/cat`);
  await world.pass(MINUTE);
  expect(await world.api.bubbles(conversationId)).toEqual(['look']);
});

test('a sent picture outlasts its gallery, and a gallery outlasts an erased user', async () => {
  await mina({ cat: 'My cat' });
  await ask('one', { userId: 'ben' });
  await world.api.delete('/v1/users/ben');
  expect(await filesLeft(world)).toBe(1);
  const bubble = await ask('two');
  await world.api.delete(`${PATH}/gallery/cat`);
  expect([await filesLeft(world), await fileOf(bubble)]).toEqual([1, PICTURE]);
  await world.api.delete('/v1/users/ana');
  expect(await filesLeft(world)).toBe(0);
});

test('deleting a persona deletes its gallery, but for what a room has', async () => {
  await mina({ cat: 'My cat', shop: 'The shop' });
  await world.api.persona({ id: 'theo', displayName: 'Theo' });
  const { id } = await world.api.post('/v1/rooms', { personaIds: ['mina', 'theo'], respond: 'mentioned' });
  const room = new TestRoom(world.api, id);
  await room.say('ana', 'Mina, your cat?');
  await world.pass();
  await world.api.delete(PATH);
  const bubble = (await room.messages()).find(({ attachments }) => attachments.length > 0);
  expect([await filesLeft(world), await fileOf(bubble)]).toEqual([1, PICTURE]);
});

test('media is a part of a version', async () => {
  await mina({});
  await world.pass();
  const before = await world.api.get(PATH);
  const { version } = await world.api.patch(PATH, { media: { voice: 'nova' } });
  expect((await world.api.get(`${PATH}/versions/${version}`)).changes).toEqual([
    { field: 'media.voice', before: null, after: 'nova' },
    { field: 'media.pictures', before: 'gallery', after: null },
  ]);
  expect((await world.api.post(`${PATH}/versions/${before.version}/restore`)).media).toEqual(media);
  await world.db.query(
    "update persona_versions set content = (content::jsonb #- '{persona,media}')::json where version = 1",
  );
  expect((await world.api.post(`${PATH}/versions/1/restore`)).media).toEqual({});
});

test.each(['json', 'yaml', 'card'])(
  'a %s export has media, and its import names the pictures that it lacks',
  async (format) => {
    await mina({ cat: 'My cat' });
    await world.pass();
    const file = await download(`${PATH}/export?format=${format}`);
    const copy = await world.api.post('/v1/personas/import?id=copy', file);
    expect(copy.media).toEqual(media);
    expect(copy.warnings.join()).toContain('Upload these again: cat.');
    const same = await world.api.post('/v1/personas/import?id=mina&replace=true', file);
    expect([same.warnings.join().includes('gallery'), await download(`${PATH}/gallery/cat`)]).toEqual([false, PICTURE]);
  },
);

test("an operator's files go out with a text that names them, in a chat and in a room", async () => {
  await mina({});
  const upload = async (name, bytes, api = world.api) => (await api.post(`/v1/files?name=${name}`, bytes)).id;
  const attachments = [
    { fileId: await upload('a.png', PICTURE), description: 'The map' },
    { fileId: await upload('menu.txt', 'Soup') },
  ];
  const expected = { text: '📷 The map\n📎 menu.txt', attachments: [{ type: 'image' }, { type: 'document' }] };
  const { id } = await world.api.post('/v1/conversations', { personaId: 'mina', userId: 'ana' });
  const [path, body] = [`/v1/conversations/${id}/messages`, { author: 'persona', attachments, clientId: 'once' }];
  const message = await world.api.post(path, body);
  expect([await world.api.post(path, body), await fileOf(message)]).toEqual([message, PICTURE]);
  expect((await world.api.raw('POST', path, { ...body, attachments: attachments.slice(1) })).status).toBe(409);
  expect((await world.api.raw('POST', path, { author: 'operator' })).status).toBe(400);
  expect((await world.api.events(id)).filter(({ type }) => type === 'message.sent')).toMatchObject([
    { data: expected },
  ]);

  const room = new TestRoom(world.api, (await world.api.post('/v1/rooms', { personaIds: ['mina'] })).id);
  await room.sayAs('mina', '', { attachments });
  expect((await room.events()).filter(({ type }) => type === 'room.message.sent')).toMatchObject([{ data: expected }]);

  const otherKey = new Api(world.api.url, (await world.api.post('/v1/keys', { role: 'chat' })).key);
  expect((await otherKey.raw('POST', path, { author: 'operator', attachments })).body.code).toBe('file_not_found');
});
