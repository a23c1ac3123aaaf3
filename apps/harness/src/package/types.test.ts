import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { cleanEnvironment, ROOT } from '@kith/fixtures/kith';
import { temporaryFolder } from '@kith/testkit';
import { buildSync } from 'esbuild';
import { afterAll, beforeAll, expect, test } from 'vitest';

const folder = temporaryFolder('types');
const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, env: cleanEnvironment(), encoding: 'utf8' });

beforeAll(() => {
  writeFileSync(join(folder, 'package.json'), '{"type": "module"}');
  const packed = run(ROOT, 'npm', 'pack', '--silent', '--pack-destination', folder).trim();
  run(folder, 'npm', 'install', '--no-audit', '--no-fund', `./${packed}`);
});
afterAll(() => rmSync(folder, { recursive: true }));

const RIGHT = `
import { createGrokAdapters, createMemoryStore, createReplyDelay, Persona, type TextAdapter } from 'kith';
import { KithClient, verifyWebhook } from 'kith/client';

const own: TextAdapter = { model: 'mine', generateText: async ({ messages }) => ({ text: messages[0]?.content ?? '' }) };
const models = { ...createGrokAdapters({ apiKey: 'key', textModel: 'grok' }), conversation: own };
const mina = new Persona('Mina', 'A florist.', { memory: await createMemoryStore(), models });
const reply = await mina.sendMessage({ datetime: new Date(), messageHistory: [{ sender: 'user', time: '', content: 'hi' }] });
export const seconds: number = reply.messages[0]?.totalDelaySeconds ?? createReplyDelay({ availability: 'online' });

const kith = new KithClient({ url: '', getToken: async () => 'token' });
export const words: string[] = [(await kith.request('get', '/v1/fleet')).version];
for await (const persona of kith.list('/v1/personas')) words.push(persona.displayName);
for await (const message of kith.list('/v1/conversations/{id}/messages', { id: 'c' })) words.push(message.text);
await kith.request('post', '/v1/personas/import', { body: new Uint8Array() });
const event = verifyWebhook('', new Headers(), '');
if (event.type === 'message.sent') words.push(event.data.text);
`;

/** Each would compile if a type had decayed to `any`. */
const WRONG = [
  "new Persona('Mina', 'A florist.', { pace: 'slow' });",
  "await kith.request('post', '/v1/messages', { body: { personaId: 1, userId: 'u' } });",
  "await kith.request('get', '/v1/personas/{id}');",
  "for await (const persona of kith.list('/v1/personas')) persona.age;",
  "if (event.type === 'turn.failed') event.data.text;",
];

test.each([
  ['nodenext', 'nodenext'],
  ['esnext', 'bundler'],
])('the packed types compile in a strict project (%s, %s), and catch mistakes', (module, moduleResolution) => {
  const strict = {
    strict: true,
    exactOptionalPropertyTypes: true,
    noUncheckedIndexedAccess: true,
    skipLibCheck: false,
  };
  const compilerOptions = { ...strict, module, moduleResolution, target: 'es2022', types: [], noEmit: true };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['use.ts'] }));
  writeFileSync(join(folder, 'use.ts'), RIGHT + WRONG.join('\n'));
  const { stdout } = spawnSync(`${ROOT}node_modules/.bin/tsc`, ['--pretty', 'false'], {
    cwd: folder,
    encoding: 'utf8',
  });
  const first = RIGHT.split('\n').length;
  expect(stdout.match(/^\S+\(\d+/gm), stdout).toEqual(WRONG.map((_, index) => `use.ts(${first + index}`));
});

test('the client bundles for a browser, and is small', () => {
  const { outputFiles } = buildSync({
    stdin: { contents: "export { KithClient } from 'kith/client';", resolveDir: folder },
    bundle: true,
    minify: true,
    format: 'esm',
    platform: 'browser',
    write: false,
  });
  expect(gzipSync(outputFiles[0].contents).length).toBeLessThan(6000);
});

test('a release goes ahead only under the tag of its version', () => {
  const { version } = JSON.parse(readFileSync(`${ROOT}package.json`, 'utf8'));
  const check = (tag) => spawnSync(process.execPath, [`${ROOT}scripts/check-tag.mjs`, tag], { encoding: 'utf8' });
  expect(check(`v${version}`)).toMatchObject({ status: 0, stdout: expect.stringMatching(/^channel=(latest|next)\n$/) });
  expect(check('v0.0.0')).toMatchObject({ status: 1, stderr: expect.stringContaining(version) });
});
