import { defineConfig } from 'vitest/config';

// Each file packs the checkout, and so rebuilds dist/.
export default defineConfig({
  test: {
    testTimeout: 600_000,
    hookTimeout: 600_000,
    fileParallelism: false,
    include: ['apps/harness/src/package/**/*.test.ts'],
  },
});
