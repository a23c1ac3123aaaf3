import { parseEnv } from 'node:util';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { type ConfigEdit, editConfig } from './config-text.ts';
import { editEnv } from './env-text.ts';

const URL_EDIT: ConfigEdit = [['providers', 'llama.cpp', 'url'], 'http://gpu/v1'];

test('.env keeps its other lines, and each replaced line as a comment', () => {
  const text = '# mine\nexport KITH_MODEL = a\nKITH_MODEL_KEY=k\nKITH_MODEL=b\nKITH_MODEL_URL: typo\nLAST=1';
  expect(editEnv(text, { KITH_MODEL: 'c', KITH_MODEL_URL: null, KITH_MODEL_KEY: 'k' })).toBe(
    '# mine\n# export KITH_MODEL = a\nKITH_MODEL_KEY=k\n# KITH_MODEL=b\nKITH_MODEL=c\n# KITH_MODEL_URL: typo\nLAST=1\n',
  );
});

test.each(['C:\\new models\\a#1.gguf', "it's", 'a$b'])('the value %s is read back as it was given', (value) => {
  expect(parseEnv(editEnv('', { NAME: value })).NAME).toBe(value);
});

test('the config file keeps its comments, its indentation and a leading zero', () => {
  const text = '# Top\nmodelUrl: http://old/v1\napiKey: 007 # mine\nproviders:\n    gpu:\n        concurrency: 2\n';
  expect(editConfig(text, [URL_EDIT, [['modelUrl'], null]])).toBe(
    '# Top\napiKey: 007 # mine\nproviders:\n    gpu:\n        concurrency: 2\n    llama.cpp:\n        url: http://gpu/v1\n',
  );
});

test.each(['', '# note\n', '---\n# note\n', 'providers: # note\n', 'providers: {}\n', 'providers:\n  llama.cpp:\n'])(
  'a provider is added to %j',
  (text) => {
    const edited = editConfig(text, [URL_EDIT, [['models', 'conversation'], null]]);
    expect(parse(edited)).toEqual({ providers: { 'llama.cpp': { url: 'http://gpu/v1' } } });
    expect(edited.includes('# note')).toBe(text.includes('# note'));
  },
);

test('editing a provider that is an alias leaves its anchor alone', () => {
  const edited = editConfig('providers:\n  gpu: &base { url: old, concurrency: 2 }\n  llama.cpp: *base\n', [URL_EDIT]);
  expect(parse(edited, { merge: true }).providers).toEqual({
    gpu: { url: 'old', concurrency: 2 },
    'llama.cpp': { url: 'http://gpu/v1', concurrency: 2 },
  });
});

test('a file that needs no change is not reformatted', () => {
  const text = 'port:    1\nproviders: {llama.cpp: {url: "http://gpu/v1"}}';
  expect(editConfig(text, [URL_EDIT])).toBe(text);
});
