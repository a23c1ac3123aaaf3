import { defineConfig } from 'vitest/config';

// These limits only end a test that hangs. They lie far above what a busy machine needs.
const common = {
  testTimeout: 600_000,
  hookTimeout: 600_000,
  expect: { poll: { timeout: 300_000 } },
  // A test's process is too short-lived to gain from V8 optimizing most of PGlite, or from starting with a small heap.
  // The `kith` processes that it starts get the same flags.
  execArgv: ['--wasm-tiering-budget=2000000000', '--min-semi-space-size=16', '--max-semi-space-size=64'],
};

export const shared = { ...common, maxWorkers: 2 };

/** Tests that replace modules, timers or the environment, and so need a new process for each file. */
const ISOLATED = [
  'apps/bridge/src/**/*.test.ts',
  'packages/{models,runtime}/src/**/*.test.ts',
  'apps/gateway/src/{body,stream}.test.ts',
  'packages/engine/src/webhooks/gate.test.ts',
];

/** The suites that have a config of their own. */
const OTHER_SUITES = 'apps/harness/src/{fleet,package,browser,models}/**';

export default defineConfig({
  test: {
    ...shared,
    globalSetup: 'packages/fixtures/src/scratch.ts',
    projects: [
      { test: { ...common, name: 'isolated', include: ISOLATED } },
      {
        // These files take turns in one process, which loads and compiles the code once.
        test: {
          ...common,
          name: 'shared',
          isolate: false,
          include: ['{packages,apps}/*/src/**/*.test.ts'],
          exclude: [...ISOLATED, OTHER_SUITES],
        },
      },
    ],
  },
});
