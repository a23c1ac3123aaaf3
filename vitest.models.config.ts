import { defineConfig } from 'vitest/config';

// A model takes every core, so the files run one after another.
export default defineConfig({
  test: {
    testTimeout: 1_200_000,
    hookTimeout: 600_000,
    fileParallelism: false,
    include: ['apps/harness/src/models/**/*.test.ts'],
    globalSetup: ['packages/fixtures/src/scratch.ts', 'apps/harness/src/models/prepare.ts'],
  },
});
