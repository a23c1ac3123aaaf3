import { Config } from '@kith/contracts';
import { expect, test } from 'vitest';
import { isLoopback } from '../servers/endpoint.ts';
import { usualRoots } from './discover.ts';

// These tests only work out addresses, and connect to none.
const USUAL = ['http://127.0.0.1:11434', 'http://127.0.0.1:1234', 'http://127.0.0.1:8080'];

test.each([
  ['0.0.0.0', []],
  ['localhost:11434', ['http://localhost:11434']],
  [':11500', ['http://127.0.0.1:11500']],
  ['http://[::]:11500/', ['http://127.0.0.1:11500']],
  ['gpu.example', ['http://gpu.example:11434']],
  ['https://gpu.example/ollama', ['https://gpu.example/ollama']],
  ['not a host', []],
])('OLLAMA_HOST=%s adds %j to the usual addresses', (OLLAMA_HOST, added) => {
  const roots = usualRoots({ config: Config.parse({}), env: { OLLAMA_HOST } });
  expect(roots.filter((root) => !USUAL.includes(root))).toEqual(added);
  expect(roots.slice(-2)).toEqual(USUAL.slice(-2));
});

test.each([
  ['http://localhost:1', true],
  ['http://[::1]:1', true],
  ['http://127.0.0.2', true],
  ['http://127.0.0.1.example', false],
  ['http://192.0.2.1', false],
])('%s is loopback: %s', (url, expected) => {
  expect(isLoopback(url)).toBe(expected);
});
