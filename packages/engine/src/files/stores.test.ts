// One contract for both stores. S3 is a real SeaweedFS, and runs in the fleet suite.
import { randomUUID } from 'node:crypto';
import { DAY, HOUR, LIMITS, MINUTE } from '@kith/contracts';
import { tablesWith } from '@kith/fixtures/dump';
import { discardDeleted, download, noise, startUpload, upload } from '@kith/fixtures/files';
import { TEST_MODE } from '@kith/fixtures/mode';
import { useWorld } from '@kith/fixtures/world';
import { freePort } from '@kith/testkit';
import type { ThrowawaySeaweed } from '@kith/testkit/seaweedfs';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { readFile } from './read.ts';
import { checkBucket } from './stores.ts';
import { storeBytes, uploadFile } from './upload.ts';

const MB = 1_048_576;
const HAS_S3 = TEST_MODE === 'fleet';
const world = useWorld();
let seaweed: ThrowawaySeaweed;
let folder: string;

beforeAll(async () => {
  if (HAS_S3) seaweed = await (await import('@kith/testkit/seaweedfs')).ThrowawaySeaweed.start();
});
afterAll(() => seaweed?.remove());
beforeEach(() => {
  folder = randomUUID();
});

/** Counts the files of which either store has any bytes. */
async function stored(): Promise<number> {
  const inPostgres = await world.db.query('select distinct file_id from file_parts');
  return inPostgres.length + (HAS_S3 ? (await seaweed.keysIn(folder)).length : 0);
}

async function leftOver(): Promise<number> {
  const rows = await world.db.query("select from files union all select from steps where kind = 'discard'");
  return rows.length + (await stored());
}

describe.each(HAS_S3 ? ['postgres', 's3'] : ['postgres'])('in %s', (kind) => {
  beforeEach(() => world.restart(kind === 's3' ? seaweed.settings(folder) : {}));

  test.each([1, 256 * 1024, 5 * MB, 5 * MB + 1])('a file of %i bytes comes back the same', async (size) => {
    const bytes = noise(size);
    const file = await storeBytes(world.engine, bytes);
    expect(file.size).toBe(size);
    expect((await readFile(world.engine, file.id)).bytes.equals(bytes)).toBe(true);
    expect(await stored()).toBe(1);
  });

  test('a file at the limit is taken, and any range of it can be read', async () => {
    const bytes = noise(LIMITS.mediaBytes);
    const { id } = await upload(world.api, bytes);
    for (const [start, end] of [
      [0, 0],
      [256 * 1024 - 1, 256 * 1024],
      [4 * MB + 7, 7 * MB],
      [bytes.length - 3, bytes.length - 1],
    ]) {
      const part = await download(world.api, id, { range: `bytes=${start}-${end}` });
      expect(part.bytes.equals(bytes.subarray(start, end + 1))).toBe(true);
    }
  });

  test('a stream that passes the limit is refused before it ends, and nothing is kept', async () => {
    const { request, answer } = startUpload(world.api);
    request.write(noise(LIMITS.mediaBytes + MB));
    expect(await answer).toMatchObject({ status: 413, body: { code: 'body_too_large' } });
    expect(await leftOver()).toBe(0);
    request.destroy();
  });

  test('an upload whose client goes away leaves nothing', async () => {
    const { request } = startUpload(world.api, '', { 'content-length': 10 * MB });
    request.write(noise(6 * MB));
    await expect.poll(stored).toBe(1);
    request.destroy();
    await expect.poll(leftOver).toBe(0);
  });

  test('what a dead process had uploaded is deleted after an hour', async () => {
    await new Promise<void>((died) => {
      async function* source() {
        yield noise(6 * MB);
        await new Promise(() => died());
      }
      const caller = { keyId: 'root', role: 'admin', visibility: {} } as const;
      uploadFile(world.engine, caller, {}, { source: source(), name: null, size: { least: 0, most: 10 * MB } });
    });
    expect(await stored()).toBe(1);
    await world.pass(HOUR);
    expect(await leftOver()).toBe(0);
  });

  test('an upload expires after a day unless it is attached', async () => {
    const [used, unused] = [await upload(world.api, 'used'), await upload(world.api, 'unused')];
    await world.pass(DAY - MINUTE);
    await world.api.say(await world.api.persona(), '', { attachments: [{ fileId: used.id, description: 'a note' }] });
    await world.pass(MINUTE);
    expect((await download(world.api, unused.id)).status).toBe(404);
    expect(String((await download(world.api, used.id)).bytes)).toBe('used');
    expect(await stored()).toBe(1);
  });

  test("erasing a user takes their files: attached, unused and on the way, and not another's", async () => {
    const { api } = world;
    const { id: fileId } = await upload(api, 'hers', { name: 'zelda.txt' });
    await api.say(await api.persona(), '', { userId: 'zelda', attachments: [{ fileId, description: 'a note' }] });
    await upload(api, 'hers too', { userId: 'zelda' });
    const bens = await upload(api, 'his', { userId: 'ben' });
    const { request, answer } = startUpload(api, '?userId=zelda');
    request.write(noise(6 * MB));
    await expect.poll(stored).toBe(4);

    await api.delete('/v1/users/zelda');
    expect(await tablesWith(world.db, 'zelda')).toEqual([]);
    request.end(noise(MB));
    expect((await answer).body.code).toBe('file_not_found');
    await discardDeleted(world);
    expect(await world.db.query('select id from files')).toEqual([{ id: bens.id }]);
    expect(await stored()).toBe(1);
  });
});

describe.runIf(HAS_S3)('with a bucket', () => {
  test('each file stays where it was put when the setting changes', async () => {
    const before = await upload(world.api, 'in postgres');
    await world.restart(seaweed.settings(folder));
    const after = await upload(world.api, 'in s3');
    expect(await seaweed.keysIn(folder)).toEqual([`${folder}/${after.id}`]);
    expect(String((await download(world.api, before.id)).bytes)).toBe('in postgres');

    await world.restart({ ...seaweed.settings(folder), fileStore: 'postgres' });
    expect(String((await download(world.api, after.id)).bytes)).toBe('in s3');
    await world.pass(DAY);
    expect(await leftOver()).toBe(0);
  });

  test('while the store is down, requests say so, and a deletion waits for it', async () => {
    await world.restart(seaweed.settings(folder));
    const { id } = await upload(world.api, 'a note', { userId: 'ana' });
    await world.restart({ ...seaweed.settings(folder), s3Endpoint: `http://127.0.0.1:${await freePort()}` });
    const down = {
      status: 503,
      body: { code: 'file_store_unavailable', detail: expect.stringMatching(/ECONNREFUSED/) },
    };
    expect(await world.api.raw('GET', `/v1/files/${id}`)).toMatchObject(down);
    expect(await world.api.raw('POST', '/v1/files', 'another')).toMatchObject(down);
    await world.api.delete('/v1/users/ana');
    await world.pass(HOUR);
    expect(await stored()).toBe(1);

    await world.restart(seaweed.settings(folder));
    await world.pass(5 * MINUTE);
    expect(await leftOver()).toBe(0);
  });

  test('the check of a bucket names what is wrong, and leaves nothing', async () => {
    const check = (more: object) => checkBucket({ ...world.engine.config, ...seaweed.settings(folder), ...more });
    expect(await check({})).toMatch(/can be written/);
    expect(await stored()).toBe(0);
    await expect(check({ s3SecretAccessKey: 'wrong' })).rejects.toThrow(/SignatureDoesNotMatch/);
    await expect(check({ s3AccessKeyId: undefined })).rejects.toThrow(/KITH_S3_ACCESS_KEY_ID/);
  });
});
