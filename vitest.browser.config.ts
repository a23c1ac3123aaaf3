import { defineConfig } from 'vitest/config';
import { shared } from './vitest.config.ts';

export default defineConfig({ test: { ...shared, include: ['apps/harness/src/browser/**/*.test.ts'] } });
