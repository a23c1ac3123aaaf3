// `npm run record:release -- TAG` adds a released commit to those that every later Kith is tested against.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { ROOT } from '@kith/fixtures/kith';
import { buildRelease, COMMITS_FILE, RELEASES, surfaceFileOf } from './releases.ts';
import { surfaceOf } from './surface.ts';

const [name = ''] = process.argv.slice(2);
const found = spawnSync('git', ['rev-parse', '--verify', '--end-of-options', `${name}^{commit}`], {
  cwd: ROOT,
  encoding: 'utf8',
});
if (found.status !== 0) {
  console.error(`"${name}" is not a tag or a commit. Usage: npm run record:release -- TAG`);
  process.exit(1);
}
const commit = found.stdout.trim();
const surface = await surfaceOf(buildRelease(commit));
writeFileSync(surfaceFileOf(commit), gzipSync(`${surface.join('\n')}\n`));
if (!RELEASES.includes(commit)) writeFileSync(COMMITS_FILE, `${JSON.stringify([...RELEASES, commit], null, 2)}\n`);
console.log(`Recorded ${surface.length} lines in ${surfaceFileOf(commit)}.`);
