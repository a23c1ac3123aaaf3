import { defineConfig } from 'vitest/config';

export const shared = { testTimeout: 120_000, hookTimeout: 120_000, maxWorkers: 2 };

export default defineConfig({
  test: {
    ...shared,
    include: ['{packages,apps}/*/src/**/*.test.ts'],
    exclude: ['apps/harness/src/{fleet,package,browser,models}/**'],
  },
});
