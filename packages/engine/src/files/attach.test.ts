import { Config, DAY, type Message } from '@kith/contracts';
import { Api } from '@kith/fixtures/api';
import { discardDeleted, download, noise, PIXEL, startUpload, upload } from '@kith/fixtures/files';
import { TestRoom } from '@kith/fixtures/rooms';
import { useWorld } from '@kith/fixtures/world';
import { findPersona } from '@kith/store';
import { describe, expect, test } from 'vitest';
import { prune } from '../api/fleet.ts';
import { keepFile, releaseFiles, stopKeepingFiles } from './attach.ts';

const world = useWorld();

const having = (...ids: string[]) => ({ attachments: ids.map((fileId) => ({ fileId })) });
const keyed = async (settings) => new Api(world.api.url, (await world.api.post('/v1/keys', settings)).key);
const tokened = async (settings, issuer = world.api) =>
  new Api(world.api.url, (await issuer.post('/v1/tokens', settings)).token);
const reads = async (api: Api, id: string) => (await download(api, id)).status === 200;
const post = (api: Api, personaId: string, userId: string, ...ids: string[]) =>
  api.raw('POST', '/v1/messages', { personaId, userId, ...having(...ids) });

async function remaining(): Promise<string[]> {
  await discardDeleted(world);
  return (await world.db.query<{ id: string }>('select id from files order by id')).map(({ id }) => id);
}

test('an attachment gets what Kith knows of its file, and a repeat gets the first receipt', async () => {
  const { api } = world;
  const personaId = await api.persona();
  const { id: fileId } = await upload(api, PIXEL, { name: 'cat.pdf' });
  const posted = { clientId: 'once', attachments: [{ fileId }, { fileId, type: 'sticker' }, { type: 'location' }] };
  const receipt = await api.say(personaId, '', posted);
  expect(await api.say(personaId, '', posted)).toEqual(receipt);
  const known = { fileId, mediaType: 'image/png', size: PIXEL.length, name: 'cat.pdf' };
  expect(await api.all<Message>(`/v1/conversations/${receipt.conversationId}/messages`)).toMatchObject([
    { attachments: [{ type: 'image', ...known }, { type: 'sticker', ...known }, { type: 'location' }] },
  ]);
});

test('imported history takes no files, and says so', async () => {
  const { api } = world;
  const { conversationId } = await api.say(await api.persona(), 'hi');
  const line = { author: 'user', text: 'look', at: '2026-01-01T00:00:00Z', ...having((await upload(api, PIXEL)).id) };
  const { body } = await api.raw('POST', `/v1/conversations/${conversationId}/history`, { messages: [line] });
  expect(body.errors).toEqual([{ path: 'messages.0.attachments', message: 'Unknown field' }]);
});

describe('who reaches a file', () => {
  test('before it is attached, only its uploader, and to others it is as if it did not exist', async () => {
    const personaId = await world.api.persona();
    const issuer = await keyed({ role: 'chat' });
    const { id } = await upload(await tokened({ userId: 'ana' }, issuer), PIXEL);
    const others = [
      ['ben', await tokened({ userId: 'ben' }, issuer)],
      ['ana', await tokened({ userId: 'ana' })],
      ['ana', issuer],
      ['ana', await keyed({ role: 'admin', personaIds: [personaId] })],
    ] as const;
    const absent = { status: 404, body: { code: 'file_not_found', detail: `There is no file with the id "${id}".` } };
    for (const [userId, other] of others) {
      expect(await other.raw('GET', `/v1/files/${id}`)).toMatchObject(absent);
      expect(await post(other, personaId, userId, id)).toMatchObject(absent);
    }
    expect(await world.api.all('/v1/conversations')).toEqual([]);

    const renewed = await tokened({ userId: 'ana' }, issuer);
    expect(await reads(renewed, id)).toBe(true);
    expect((await post(renewed, personaId, 'ana', id)).status).toBe(202);
    expect((await renewed.raw('POST', '/v1/files?userId=ben', PIXEL)).status).toBe(403);
  });

  test('in a direct chat, those who may read the chat', async () => {
    const { api } = world;
    const [mina, other] = [await api.persona(), await api.persona()];
    const ana = await tokened({ userId: 'ana' });
    const { id } = await upload(ana, PIXEL);
    await ana.say(mina, '', having(id));
    const elsewhere = await tokened({ userId: 'ana', conversationId: (await api.say(other, 'hi')).conversationId });
    const room = await api.post('/v1/rooms', { personaIds: [mina] });
    for (const reader of [ana, await keyed({ role: 'read' }), await keyed({ role: 'chat', personaIds: [mina] })])
      expect(await reads(reader, id)).toBe(true);
    for (const stranger of [
      elsewhere,
      await tokened({ userId: 'ben' }),
      await tokened({ userId: 'ana', roomId: room.id }),
      await keyed({ role: 'admin', personaIds: [other] }),
    ])
      expect(await reads(stranger, id)).toBe(false);
    expect((await post(elsewhere, other, 'ana', id)).status).toBe(404);
    expect((await post(api, mina, 'ben', id)).body.code).toBe('file_of_another_user');
  });

  test('in a room, those who are admitted, and none of them may attach it', async () => {
    const room = await TestRoom.of(world.api, ['mina', 'theo']);
    const [ana, ben] = [await tokened({ userId: 'ana' }), await tokened({ userId: 'ben' })];
    await room.say('ana', 'hi');
    const { id } = await upload(ana, PIXEL);
    await new TestRoom(ana, room.id).say('ana', '', having(id));
    expect(await reads(ben, id)).toBe(false);
    await room.say('ben', 'hi');
    expect(await reads(ben, id)).toBe(true);
    expect((await post(ben, 'mina', 'ben', id)).status).toBe(404);
    expect(await reads(await keyed({ role: 'read', personaIds: ['mina'] }), id)).toBe(false);
    expect(await reads(await keyed({ role: 'read', personaIds: ['mina', 'theo'] }), id)).toBe(true);
    await world.api.delete(`${room.path}/users/ben`);
    expect(await reads(ben, id)).toBe(false);
  });

  test('of two users who are given one upload at once, one gets it', async () => {
    const personaId = await world.api.persona();
    const { id } = await upload(world.api, PIXEL);
    const answers = await Promise.all(['ana', 'ben'].map((userId) => post(world.api, personaId, userId, id)));
    expect(answers.map(({ status }) => status).sort()).toEqual([202, 409]);
  });
});

describe('how long a file stays', () => {
  test('until the last message that has it goes, with its conversation, room or persona', async () => {
    const { api } = world;
    const room = await TestRoom.of(api, ['mina']);
    await api.persona({ id: 'theo' });
    const [everywhere, said, direct] = [await upload(api, 'a'), await upload(api, 'b'), await upload(api, 'c')];
    const { conversationId } = await api.say('mina', '', having(everywhere.id, direct.id));
    await api.say('theo', '', having(everywhere.id));
    await room.say('ana', '', having(everywhere.id));
    await room.sayAs('mina', 'look', having(said.id));

    await api.delete(`/v1/conversations/${conversationId}`);
    expect(await reads(api, direct.id)).toBe(false);
    expect(await remaining()).toEqual([everywhere.id, said.id]);
    await api.delete(room.path);
    expect(await remaining()).toEqual([everywhere.id]);
    await api.delete('/v1/personas/theo');
    expect(await remaining()).toEqual([]);
  });

  test('two last messages that go at once take their file with them', async () => {
    const { api, db } = world;
    const { id } = await upload(api, PIXEL);
    const receipts = [
      await api.say(await api.persona(), '', having(id)),
      await api.say(await api.persona(), '', having(id)),
    ];
    await Promise.all(receipts.map((receipt) => releaseFiles(db, [receipt.id])));
    expect(await remaining()).toEqual([]);
  });

  test('an expiry that was queued before its file was attached does nothing', async () => {
    const { id } = await upload(world.api, PIXEL);
    const expiry = await world.pending('discard');
    await world.api.say(await world.api.persona(), '', having(id));
    await world.run(expiry);
    expect(await reads(world.api, id)).toBe(true);
  });

  test("retention takes old files and leaves their messages, and a persona's own stay until it lets go", async () => {
    const { api, db, engine } = world;
    const personaId = await api.persona();
    const { key } = await findPersona(db, personaId);
    const [old, kept] = [await upload(api, 'old'), await upload(api, 'kept')];
    expect(await keepFile(db, key, kept.id)).toBe(true);
    const { conversationId } = await api.say(personaId, '', having(old.id, kept.id));
    world.clock.set(world.clock.now() + 31 * DAY);
    const recent = await upload(api, 'recent');

    await prune(engine, Config.parse({}));
    expect(await remaining()).toEqual([old.id, kept.id, recent.id]);
    await prune(engine, Config.parse({ keepFilesDays: 30 }));
    expect(await remaining()).toEqual([kept.id, recent.id]);
    expect(await api.all(`/v1/conversations/${conversationId}/messages`)).toMatchObject([having(old.id, kept.id)]);

    await api.delete('/v1/users/ana');
    expect(await remaining()).toEqual([kept.id, recent.id]);
    await stopKeepingFiles(db, key, [kept.id]);
    expect(await remaining()).toEqual([recent.id]);
    expect(await keepFile(db, key, kept.id)).toBe(false);
  });

  test("a user's export lists their files, with the path to their bytes", async () => {
    const { api } = world;
    const [sent, unused] = [await upload(api, PIXEL), await upload(api, 'draft', { userId: 'ana' })];
    await upload(api, 'his', { userId: 'ben' });
    await api.say(await api.persona(), '', having(sent.id));
    const { files } = await api.get('/v1/users/ana/export');
    expect(files).toMatchObject([sent, unused]);
    expect(await api.get(files[1].path)).toBe('draft');
  });
});

describe("a user's quota", () => {
  const FULL = { status: 409, body: { code: 'file_quota_exceeded' } };
  const send = (userId: string, size: number) => world.api.raw('POST', `/v1/files?userId=${userId}`, noise(size));

  test("holds when uploads come at once, and is nobody else's", async () => {
    await world.restart({ userFileMegabytes: 1 });
    const answers = await Promise.all(Array.from({ length: 8 }, () => send('ana', 300_000)));
    expect(answers.map(({ status }) => status).sort()).toEqual([201, 201, 201, 409, 409, 409, 409, 409]);
    expect((await send('ben', 300_000)).status).toBe(201);
  });

  test('stops a stream of unknown length, whose room is then free again', async () => {
    await world.restart({ userFileMegabytes: 1 });
    const { request, answer } = startUpload(world.api, '?userId=ana');
    request.write(noise(2_000_000));
    expect(await answer).toMatchObject(FULL);
    request.destroy();
    expect((await send('ana', 1_048_576)).status).toBe(201);
    expect(await send('ana', 1)).toMatchObject(FULL);
  });

  test('takes twenty uploads at once, and another when one has ended', async () => {
    const stalled = Array.from({ length: 20 }, () => startUpload(world.api, '?userId=ana', { 'content-length': 1 }));
    await expect.poll(async () => (await world.db.query('select from files')).length).toBe(20);
    expect(await send('ana', 1)).toMatchObject({ status: 429, body: { code: 'rate_limited' } });
    for (const { request } of stalled) request.end('x');
    await Promise.all(stalled.map(({ answer }) => answer));
    expect((await send('ana', 1)).status).toBe(201);
  });

  test('counts an upload without a user when it is attached, and is freed by deleting', async () => {
    await world.restart({ userFileMegabytes: 1 });
    const { api } = world;
    const personaId = await api.persona();
    const [first, second] = [await upload(api, noise(600_000)), await upload(api, noise(600_000))];
    const { conversationId } = await api.say(personaId, '', having(first.id));
    expect(await post(api, personaId, 'ana', second.id)).toMatchObject(FULL);
    await api.delete(`/v1/conversations/${conversationId}`);
    expect((await post(api, personaId, 'ana', second.id)).status).toBe(202);
  });
});
