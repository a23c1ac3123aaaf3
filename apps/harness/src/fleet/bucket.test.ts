import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { download, PIXEL, upload } from '@kith/fixtures/files';
import { Installation } from '@kith/fixtures/installation';
import { kith } from '@kith/fixtures/kith';
import { ThrowawaySeaweed } from '@kith/testkit/seaweedfs';
import { afterAll, beforeAll, expect, test } from 'vitest';

let seaweed: ThrowawaySeaweed;
let site: Installation;

beforeAll(async () => {
  seaweed = await ThrowawaySeaweed.start();
  site = await Installation.launch({ mode: 'embedded', config: () => seaweed.settings('site') });
});
afterAll(() => Promise.all([site?.remove(), seaweed?.remove()]));

async function run(args: string[], env = {}) {
  const command = kith(args, site.folder, env);
  return { code: await command.exited, output: command.output };
}

test('kith doctor checks the bucket, and shows no key', async () => {
  expect(await run(['doctor'])).toMatchObject({
    code: 0,
    output: expect.stringMatching(/ok +files: s3:\/\/kith\/site/),
  });
  const refused = await run(['doctor'], { KITH_S3_SECRET_ACCESS_KEY: 'hunter2' });
  expect(refused).toMatchObject({ code: 1, output: expect.stringMatching(/FAILED +files: .*SignatureDoesNotMatch/) });
  expect(refused.output).not.toContain('hunter2');
});

test("an export says that a bucket's bytes are not in it, and the imported Kith reads and deletes them", async () => {
  const { api } = site;
  const { id: fileId } = await upload(api, PIXEL);
  const { conversationId } = await api.say(await api.persona(), '', { attachments: [{ fileId }] });
  await site.end('SIGTERM');
  const file = join(site.folder, 'kith.export');
  const warned = { code: 0, output: expect.stringContaining('in s3://kith/site, and not in the export: 1.') };
  expect(await run(['export', file])).toMatchObject(warned);
  rmSync(join(site.folder, '.kith'), { recursive: true });
  expect(await run(['import', file])).toMatchObject(warned);

  await site.start();
  expect((await download(api, fileId)).bytes).toEqual(PIXEL);
  await api.delete(`/v1/conversations/${conversationId}`);
  await expect.poll(() => seaweed.keysIn('site')).toEqual([]);
});
