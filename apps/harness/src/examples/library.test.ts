import { cleanEnvironment, ROOT, V8_FLAGS } from '@kith/fixtures/kith';
import { Child } from '@kith/testkit';
import { expect, test } from 'vitest';

test('the library script talks, sleeps, remembers, and exits by itself after close()', async () => {
  const script = new Child(process.execPath, [...V8_FLAGS, `${ROOT}examples/library.mjs`], { env: cleanEnvironment() });
  expect(await script.exited, script.output).toBe(0);
  expect(script.output).toMatch(
    /\[disclosure\].*She remembers: [^\n]*Porto.*Mina is offline until.*Mina, after [^\n]*Porto/s,
  );
});
