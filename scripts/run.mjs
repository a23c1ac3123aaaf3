// Runs one of the project's development tools in a checkout that is ready for it.
import './setup.mjs';
import { spawnSync } from 'node:child_process';

const [tool = '', ...args] = process.argv.slice(2);
const { status, error } = spawnSync(tool, args, {
  stdio: 'inherit',
  shell: process.platform === 'win32',
  // Turbo hashes TEST_PLATFORM, so a result from one version of Node never stands in for another's.
  env: { ...process.env, TURBO_TELEMETRY_DISABLED: '1', TEST_PLATFORM: `${process.platform} ${process.version}` },
});
if (error) console.error(`Could not run ${tool}: ${error.message}`);
process.exit(status ?? 1);
