import { defineConfig } from 'vitest/config';

export default defineConfig({ test: { testTimeout: 600_000, include: ['apps/harness/src/package/**/*.test.ts'] } });
