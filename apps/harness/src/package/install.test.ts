import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Api } from '@kith/fixtures/api';
import { cleanEnvironment, ROOT, ready } from '@kith/fixtures/kith';
import { Child, Receiver, temporaryFolder } from '@kith/testkit';
import { expect, onTestFinished, test } from 'vitest';

const env = cleanEnvironment();
const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, env, encoding: 'utf8' });

const SOURCES = {
  'npm pack': (folder) => `./${run(ROOT, 'npm', 'pack', '--silent', '--pack-destination', folder).trim()}`,
  'a git URL': () => `git+file://${ROOT.replace(/\/$/, '')}`,
};

test.each(Object.keys(SOURCES))('installed from %s, `kith start` does the main job', async (source) => {
  const folder = temporaryFolder('install');
  const receiver = await Receiver.start();
  writeFileSync(join(folder, 'package.json'), '{"type": "module"}');
  run(folder, 'npm', 'install', '--no-audit', '--no-fund', SOURCES[source](folder));

  // npx starts a shell, so its whole process group is ended.
  const server = new Child('npx', ['--no', 'kith', 'start'], {
    cwd: folder,
    env: { ...env, KITH_PORT: '0' },
    detached: true,
  });
  onTestFinished(async () => {
    process.kill(-server.process.pid, 'SIGKILL');
    await Promise.all([server.exited, receiver.server.stop()]);
    rmSync(folder, { recursive: true });
  });
  const api = new Api(await ready(server), readFileSync(join(folder, '.kith/api-key'), 'utf8').trim());
  await api.subscribe(receiver);
  const { id, conversationId } = await api.say(await api.persona(), 'are you an AI?');
  await receiver.settled(id);
  expect(await api.bubbles(conversationId)).toEqual([expect.stringContaining("I'm an AI")]);
  expect((await api.raw('GET', '/docs/swagger-ui.css')).status).toBe(200);
  expect((await api.raw('GET', '/widget.js')).body).toContain('kith-chat');
  await api.raw('POST', '/v1/collections', { id: 'harbour' });
  for (const name of ['libreoffice.pdf', 'libreoffice.docx', 'README.md']) {
    const path = `/v1/collections/harbour/documents/${name}`;
    await api.raw('PUT', path, readFileSync(join(ROOT, 'packages/documents/samples', name)));
    await expect.poll(async () => (await api.raw('GET', path)).body.status, { timeout: 300_000 }).toBe('ready');
  }
  expect(run(folder, 'node', '-e', "import('kith').then((kith) => console.log(typeof kith.Persona))")).toBe(
    'function\n',
  );
  const installed = join(folder, 'node_modules/kith');
  const { exports } = JSON.parse(readFileSync(join(installed, 'package.json'), 'utf8'));
  for (const entry of ['.', './client']) expect(existsSync(join(installed, exports[entry].types))).toBe(true);
});
