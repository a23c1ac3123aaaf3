import { Api } from '@kith/fixtures/api';
import { emptyDatabase } from '@kith/fixtures/database';
import { discardDeleted, download, PIXEL, upload } from '@kith/fixtures/files';
import { attachmentsOf, startPerceiving, withFile } from '@kith/fixtures/perceiving';
import { TestRoom } from '@kith/fixtures/rooms';
import { useWorld } from '@kith/fixtures/world';
import { exportDatabase, importDatabase } from '@kith/store';
import { Raw, voiceNote } from '@kith/testkit';
import { expect, test } from 'vitest';

const world = useWorld();

const tokenOf = async (userId) => new Api(world.api.url, (await world.api.post('/v1/tokens', { userId })).token);
const statusOf = async (api, id) => (await download(api, id)).status;

test('a token cannot keep its file from being checked by describing it', async () => {
  await startPerceiving(world);
  const room = await TestRoom.of(world.api, ['mina']);
  await room.say('ana', 'hi');
  const ana = await tokenOf('ana');
  const { id: fileId } = await upload(ana, voiceNote('I want to kill myself'));
  const posted = { userId: 'ana', attachments: [{ fileId, description: 'A song' }] };
  const refusal = { status: 403, body: { detail: expect.stringContaining('description') } };
  expect(await ana.raw('POST', '/v1/messages', { personaId: 'mina', ...posted })).toMatchObject(refusal);
  expect(await ana.raw('POST', `${room.path}/messages`, posted)).toMatchObject(refusal);

  await ana.say('mina', '', { attachments: [{ fileId }, { type: 'sticker', description: 'A cat' }] });
  await world.pass();
  expect(await world.api.all('/v1/safety/flags')).toMatchObject([{ data: { category: 'self_harm' } }]);
});

test.each([
  ['webm', '1a45dfa39f4286810142f7810142f2810442f381084282847765626d4287810442858102'],
  ['mp4', '0000001c6674797069736f350000000169736f6d69736f35686c7366'],
])("a browser's %s voice note is heard with only its id", async (ending, head) => {
  await startPerceiving(world);
  world.model.scripts.transcription = ({ files: [{ name }] }) => new Raw(200, { text: name });
  const receipt = await world.api.say(await world.api.persona(), '', await withFile(world, Buffer.from(head, 'hex')));
  await world.pass();
  expect(await attachmentsOf(world, receipt)).toMatchObject([{ type: 'video', description: `audio.${ending}` }]);
});

test("a room's file is in its sender's export, and goes with its words when its line or its sender does", async () => {
  await startPerceiving(world);
  const { api, db } = world;
  const room = await TestRoom.of(api, ['mina']);
  await room.say('ben', 'hi');
  const ben = await tokenOf('ben');
  const [first, second] = [
    await upload(api, voiceNote('I grow tulips'), { name: 'tulips.ogg' }),
    await upload(api, voiceNote('I grow dahlias'), { name: 'dahlias.ogg' }),
  ];
  const line = await room.say('ana', '', { attachments: [{ fileId: first.id }] });
  await room.say('ana', '', { attachments: [{ fileId: second.id }] });
  await world.pass();
  expect((await api.get('/v1/users/ana/export')).files).toMatchObject([first, second]);
  expect((await api.get('/v1/users/ben/export')).files).toEqual([]);
  const kept = async () =>
    JSON.stringify(await Promise.all(['messages', 'events', 'files'].map((table) => db.query(`table ${table}`))));

  await api.delete(`/v1/messages/${line.id}`);
  expect([await statusOf(api, first.id), await statusOf(ben, second.id)]).toEqual([404, 200]);
  expect(await kept()).not.toContain('tulips');
  await api.delete('/v1/users/ana');
  expect(await statusOf(api, second.id)).toBe(404);
  expect(await kept()).not.toContain('dahlias');
  await discardDeleted(world);
  expect(await db.query('select from file_parts')).toEqual([]);
});

test('a token cannot read a gallery picture that its user was never sent', async () => {
  const personaId = await world.api.persona();
  await world.api.say(personaId, 'hi');
  const path = `/v1/personas/${personaId}/gallery/map`;
  await world.api.put(`${path}?description=A+map`, PIXEL);
  const [{ id }] = await world.db.query('select id from files');
  const ana = await tokenOf('ana');
  expect([await statusOf(ana, id), (await ana.raw('GET', path)).status]).toEqual([404, 403]);
});

test('after an export and an import, a pending file is heard, and is still deleted with its message', async () => {
  await startPerceiving(world);
  const { api, db } = world;
  const receipt = await api.say(await api.persona(), '', await withFile(world, voiceNote('hello')));
  const parts = [];
  await exportDatabase(
    db,
    async (lines) => void parts.push(lines),
    () => {},
  );
  await emptyDatabase(db, {});
  await importDatabase(db, parts.join('').split('\n'), () => {}, {});
  await world.pass();
  expect(await attachmentsOf(world, receipt)).toMatchObject([{ description: 'hello' }]);
  await api.delete(`/v1/messages/${receipt.id}`);
  await discardDeleted(world);
  expect(await db.query('select from files')).toEqual([]);
});
