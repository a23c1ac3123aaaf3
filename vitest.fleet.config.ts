import { defineConfig } from 'vitest/config';
import { shared } from './vitest.config.ts';

export default defineConfig({
  test: {
    ...shared,
    include: ['apps/harness/src/{e2e,steps,fleet}/**/*.test.ts'],
    env: { KITH_TEST_MODE: 'fleet' },
    globalSetup: 'apps/harness/src/fleet/programs.ts',
  },
});
