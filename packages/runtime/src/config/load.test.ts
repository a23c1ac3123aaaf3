import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '@kith/testkit';
import { expect, test } from 'vitest';
import { loadSettings } from './load.ts';

function load(files, env = {}, needs = {}) {
  const folder = temporaryFolder('config');
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  try {
    return loadSettings(needs, env, folder).config;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const variable = (name) => `\${${name}}`;

test('the environment wins over .env, and .env over the config file', () => {
  const files = {
    '.env': 'KITH_PORT=2\nKITH_CONCURRENCY=2\nSECRET="a#b: {c}"',
    'kith.config.yaml': `port: 3\nconcurrency: 3\ndataDir: ${variable('SECRET')}\nhost: ${variable('UNSET:-localhost')}`,
  };
  expect(load(files, { KITH_PORT: '1', KITH_CONCURRENCY: '' })).toMatchObject({
    port: 1,
    concurrency: 2,
    dataDir: 'a#b: {c}',
    host: 'localhost',
  });
});

test.each([
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['a byte order mark', (text) => `\uFEFF${text}`],
  ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['blank lines and trailing spaces', (text) => text.replaceAll('\n', '  \n  \n')],
])('files saved with %s read like clean ones', (_, save) => {
  const files = {
    '.env': save('KITH_PORT=5\n  # a note\nexport KITH_API_KEY = "k1"\n'),
    'kith.config.yaml': save('dataDir: données\nconcurrency: 7\n'),
  };
  expect(load(files)).toMatchObject({ port: 5, apiKey: 'k1', dataDir: 'données', concurrency: 7 });
});

test('every problem is named at once, and no secret is', () => {
  const env = {
    KITH_PORT: '70000',
    DATABASE_URL: 'mysql://u:hunter2@db/x',
    KITH_WEBHOOK_ALLOW: '10.0.0.0/8, lan',
    KITH_MODEL: 'gpt-4',
  };
  const files = { 'kith.config.yaml': `prot: 1\nhost: ${variable('NOWHERE')}`, '.env': 'KITH_LOG_LEVEL: debug' };
  const attempt = () => load(files, env, { gateway: true });
  for (const named of [
    'KITH_PORT:',
    'DATABASE_URL:',
    'KITH_WEBHOOK_ALLOW:',
    'KITH_API_KEY:',
    'prot: Unknown field',
    'NOWHERE',
    'Line 1',
    '"gpt-4" names no model',
  ]) {
    expect(attempt).toThrow(named);
  }
  expect(attempt).not.toThrow('hunter2');
});

test('a lone service needs a database of its own, and Redis alone is refused', () => {
  expect(() => load({}, {}, { fleet: true })).toThrow('DATABASE_URL: Required');
  expect(() => load({}, { REDIS_URL: 'redis://127.0.0.1' })).toThrow('Required with REDIS_URL');
});

test('a number in the config file keeps its digits, and a wrong placeholder is refused', () => {
  const { safety, prices } = load({
    'kith.config.yaml': 'safety:\n  resources: {JP: 0120279338, PT: +351123}\nprices: {m: {input: 0.5}}',
  });
  expect([safety.resources, prices.m.input]).toEqual([{ JP: '0120279338', PT: '+351123' }, 0.5]);
  expect(() => load({ 'kith.config.yaml': 'safety: {crisis: {en: "Call {resource}"}}' })).toThrow('{resources}');
});

test.each([
  ['groups: #general', /groups: .* begins a comment$/],
  [`groups: ${variable('UNSET:-')}`, /groups: .* It is empty/],
  ['approvals: #ops', /approvals: Must have a channel and operators$/],
  ['groups false', /Is not valid YAML: .*$/],
])('a bot with "%s" is refused for that alone', (line, cause) => {
  const text = `bridge:\n  telegram:\n    - personaId: a\n      token: "1:a"\n      ${line}\n`;
  expect(() => load({ 'kith.config.yaml': text }, {}, { remote: true, bridge: true })).toThrow(cause);
});

test("only the bridge needs its bots' tokens, and it names each fault without the token", () => {
  const bots = (...entries) => ({ 'kith.config.yaml': `bridge:\n  telegram: [${entries}]` });
  const unset = bots(`{personaId: 007, token: "${variable('BOT')}"}`);
  const bridge = { remote: true, bridge: true };
  expect(
    load({ 'kith.config.yaml': `modelKey: ${variable('UNSET')}` }, { KITH_MODEL: 'gpu/a' }, { remote: true }).port,
  ).toBe(4300);
  expect(() => load({ ...unset, '.env': 'BOT=' }, {}, bridge)).toThrow('token: Is missing or empty');
  expect(load(unset).bridge.telegram).toEqual([]);
  expect(load(unset, { BOT: '1:a' }, bridge).bridge.telegram).toEqual([
    { personaId: '007', token: '1:a', apiUrl: 'https://api.telegram.org', cast: [], groups: true, room: {} },
  ]);
  expect(() => load(unset, {}, bridge)).toThrow(/BOT\}, which is not set/);
  expect(() => load({}, {}, bridge)).toThrow('bridge.telegram: Required');
  expect(() => load(bots('{personaId: a, token: hunter2}'), {}, bridge)).toThrow(
    /^(?!.*hunter2).*token: Must be a token/s,
  );
  expect(() => load(bots('{personaId: a, token: "1:a"}', '{personaId: a, token: "2:a"}'), {}, bridge)).toThrow(
    'two bots',
  );
});

test.each(['\t', '\u00a0\u00a0'])('a config file that is indented with %j is read', (indent) => {
  const files = { 'kith.config.yaml': `port:\u00a03\ncorsOrigins:\n${indent}- https://a.example\n` };
  expect(load(files)).toMatchObject({ port: 3, corsOrigins: ['https://a.example'] });
});

test.each([
  ['port: 3\n\thost: hunter2', 'Is not valid YAML: line 2 is indented with a tab. Use spaces.'],
  ['port: 3\nhost: hunter2\nport: 4', 'Is not valid YAML: Map keys must be unique at line 3.'],
  ['models: &a\n  b: *a', 'Is not valid YAML: an alias holds itself.'],
])('the config file %j is refused with its cause', (text, words) => {
  expect(() => load({ 'kith.config.yaml': text })).toThrow(words);
});
