import { defineConfig } from 'vitest/config';
import { shared } from './vitest.config.ts';

export default defineConfig({
  test: {
    ...shared,
    include: [
      'packages/{engine,store}/src/**/*.test.ts',
      'apps/{gateway,bridge}/src/**/*.test.ts',
      'apps/harness/src/{e2e,fleet}/**/*.test.ts',
      'apps/harness/src/upgrade/released.test.ts',
    ],
    // The contract suite tests the bridge and the platforms, for which Kith's database makes no difference.
    exclude: ['apps/bridge/src/contract/**'],
    env: { KITH_TEST_MODE: 'fleet' },
    globalSetup: ['apps/harness/src/fleet/programs.ts', 'packages/fixtures/src/shared-postgres.ts'],
  },
});
