import { defineConfig } from 'vitest/config';

// The suffix keeps these out of `npm test`: they need the tools that .ci/deployment installs.
export default defineConfig({
  test: { testTimeout: 300_000, hookTimeout: 600_000, include: ['apps/harness/src/deployment/*.check.ts'] },
});
