import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { cleanEnvironment, ROOT } from '@kith/fixtures/kith';

export const COMMITS_FILE: string = join(ROOT, 'apps/harness/released/commits.json');

/** The full hash of every released commit, oldest first. */
export const RELEASES: string[] = JSON.parse(readFileSync(COMMITS_FILE, 'utf8'));

export const surfaceFileOf = (commit: string): string =>
  join(ROOT, `apps/harness/released/surface-${commit.slice(0, 7)}.gz`);

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'kith', 'releases');

function run(cwd: string, command: string, ...args: string[]): void {
  execFileSync(command, args, { cwd, env: cleanEnvironment(), stdio: ['ignore', 2, 2] });
}

function fetchIfMissing(commit: string): void {
  const git = (...args: string[]): string | undefined => {
    const { status, stdout } = spawnSync('git', args, { cwd: ROOT, encoding: 'utf8' });
    return status === 0 ? stdout.trim() : undefined;
  };
  if (git('cat-file', '-t', commit) === 'commit') return;
  if (git('rev-parse', '--is-shallow-repository') === 'true') git('fetch', '--depth=1', 'origin', commit);
  if (git('cat-file', '-t', commit) !== 'commit')
    throw new Error(`The released commit ${commit} is not in this checkout. Use a clone with the full history.`);
}

/** Builds a commit with the packages of its own lockfile, once, outside the checkout. Gives its folder. */
export function buildRelease(commit: string): string {
  const folder = join(CACHE, commit);
  if (existsSync(folder)) return folder;
  fetchIfMissing(commit);
  mkdirSync(CACHE, { recursive: true });
  // The folder gets its name only when it is whole, so a build that was cut off is never used.
  const draft = mkdtempSync(`${folder}-`);
  try {
    run(ROOT, 'git', 'archive', '--output', join(draft, 'source.tar'), commit);
    run(draft, 'tar', '-xf', 'source.tar');
    run(draft, 'npm', 'ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund');
    run(draft, process.execPath, 'scripts/build.mjs');
    if (!existsSync(folder)) renameSync(draft, folder);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}
