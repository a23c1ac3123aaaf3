import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { Api, TEST_KEY } from '@kith/fixtures/api';
import { kith, ROOT, ready } from '@kith/fixtures/kith';
import { copyTemplate } from '@kith/fixtures/template';
import { Child, freePort, temporaryFolder } from '@kith/testkit';
import { onTestFinished, test } from 'vitest';
import { sees, withBrowser, write } from '../visit.ts';

const origins = [];
const visit = withBrowser(origins);

test('the example gives a visitor a chat with the sample persona, which is still there after a reload', async () => {
  const [folder, PORT] = [temporaryFolder('widget'), String(await freePort())];
  const site = `http://localhost:${PORT}`;
  await copyTemplate(join(folder, '.kith'));
  const env = { KITH_PORT: '0', KITH_API_KEY: TEST_KEY, KITH_CORS_ORIGINS: site };
  const children = [kith(['start', '--sample'], folder, env)];
  onTestFinished(async () => {
    await Promise.all(children.map((child) => child.end('SIGKILL')));
    rmSync(folder, { recursive: true, force: true });
  });
  const KITH_URL = await ready(children[0]);
  origins.push(KITH_URL);
  const api = new Api(KITH_URL);
  await api.put('/v1/personas/mina/availability', { mode: 'online' });
  await api.patch('/v1/personas/mina', { pace: 'instant' });
  const server = join(ROOT, 'examples/widget/server.mjs');
  children.push(new Child(process.execPath, [server], { env: { KITH_URL, KITH_API_KEY: TEST_KEY, PORT } }));
  await children[1].line(new RegExp(`Open ${site}`));

  const page = await visit(site);
  await sees(page, "hey, i'm mina");
  await write(page, 'Do you have a cat?');
  await sees(page.locator('.persona'), /Miso/);
  await page.reload();
  await sees(page.locator('.persona'), /Miso/);
});
