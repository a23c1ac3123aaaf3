import { defineConfig } from 'vitest/config';

// These limits only end a test that hangs. They lie far above what a busy machine needs.
export const shared = {
  testTimeout: 600_000,
  hookTimeout: 600_000,
  expect: { poll: { timeout: 300_000 } },
  maxWorkers: 2,
};

export default defineConfig({
  test: {
    ...shared,
    include: ['{packages,apps}/*/src/**/*.test.ts'],
    exclude: ['apps/harness/src/{fleet,package,browser,models}/**'],
  },
});
