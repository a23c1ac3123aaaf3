import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Installation } from '@kith/fixtures/installation';
import { kith } from '@kith/fixtures/kith';
import { latch, temporaryFolder } from '@kith/testkit';
import { expect, onTestFinished, test } from 'vitest';

/** Settings under which every disk reads as having 14 MB free, between `fill` and `free`. */
function smallDisk() {
  const folder = temporaryFolder('disk');
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [flag, preload] = [join(folder, 'full'), join(folder, 'preload.mjs')];
  writeFileSync(
    preload,
    `import fs from 'node:fs';
     import { syncBuiltinESMExports } from 'node:module';
     const { statfsSync } = fs;
     fs.statfsSync = (path) =>
       fs.existsSync(${JSON.stringify(flag)}) ? { blocks: 1000, bavail: 14, bsize: 2 ** 20 } : statfsSync(path);
     syncBuiltinESMExports();`,
  );
  const env = { NODE_OPTIONS: `--import=${pathToFileURL(preload)}` };
  return { folder, env, fill: () => writeFileSync(flag, ''), free: () => rmSync(flag) };
}

const NAMES_THE_DISK = /disk of the data folder .* 14 MB free/;

test('with the disk nearly full, Kith says so, loses nothing, goes on once there is room, and stops when told', async () => {
  const disk = smallDisk();
  const one = await Installation.launch({ mode: 'embedded', env: disk.env });
  onTestFinished(() => one.remove());
  const { api, model, receiver } = one;
  const { child } = one.member('start');
  await api.subscribe(receiver);
  const personaId = await api.persona();
  const [call, usual] = [latch(), model.scripts.reply];
  model.scripts.reply = (request) => call.opened.then(() => usual(request));
  const underWay = await api.say(personaId, 'hi');
  await model.calls.find(({ name }) => name === 'reply');

  disk.fill();
  call.open();
  const refused = { status: 503, body: { code: 'unavailable', detail: expect.stringMatching(NAMES_THE_DISK) } };
  expect(await api.raw('POST', '/v1/messages', { personaId, userId: 'ben', text: 'hi' })).toMatchObject(refused);
  expect(await api.raw('GET', '/readyz')).toMatchObject(refused);
  expect(JSON.parse(await child.line(/"level":50.*disk/))).toMatchObject({ folder: join(one.folder, '.kith') });
  const doctor = kith(['doctor'], one.folder, disk.env);
  expect([await doctor.exited, doctor.output]).toEqual([1, expect.stringMatching(NAMES_THE_DISK)]);

  disk.free();
  await receiver.settled(underWay.id);
  expect(await api.bubbles(underWay.conversationId)).toEqual(['re: hi']);
  expect(child.output.match(/"level":50.*disk|room again/g)).toHaveLength(2);

  disk.fill();
  expect(await child.end('SIGTERM')).toBe(0);
}, 300_000);

test('a first start on a nearly full disk names it, and makes no database', async () => {
  const { folder, env, fill } = smallDisk();
  fill();
  const start = kith(['start'], folder, { ...env, KITH_PORT: '0' });
  expect([await start.exited, start.output]).toEqual([1, expect.stringMatching(NAMES_THE_DISK)]);
  expect(existsSync(join(folder, '.kith', 'postgres'))).toBe(false);
});
