import { defineConfig } from 'vitest/config';

// The first run installs and builds each released commit.
export default defineConfig({
  test: { testTimeout: 300_000, hookTimeout: 900_000, include: ['apps/harness/src/upgrade/upgrade.check.ts'] },
});
