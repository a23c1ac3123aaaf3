import { existsSync, mkdtempSync, readdirSync, realpathSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';

const DEBIAN_POSTGRES = '/usr/lib/postgresql';

/** The first of these programs that is installed, on the PATH or where Debian keeps servers. */
export function findProgram(names: string[], debianPackage: string): string {
  const versions = existsSync(DEBIAN_POSTGRES)
    ? readdirSync(DEBIAN_POSTGRES).sort((a, b) => Number(b) - Number(a))
    : [];
  const folders = [
    ...(process.env.PATH ?? '').split(delimiter),
    ...versions.map((version) => join(DEBIAN_POSTGRES, version, 'bin')),
    '/usr/sbin',
  ];
  const path = folders.flatMap((folder) => names.map((name) => join(folder, name))).find(existsSync);
  if (path) return path;
  throw new Error(
    `${names[0]} is not installed. On Debian or Ubuntu: sudo apt-get install ${debianPackage}. Elsewhere, install it and put it on the PATH.`,
  );
}

/** Finds a program where its script in `.ci` installs it, or else on the PATH. */
export function findInstalled(name: string, script: string): string {
  const installed = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'kith', script, 'bin');
  const folders = [installed, ...(process.env.PATH ?? '').split(delimiter)];
  const path = folders.map((folder) => join(folder, name)).find(existsSync);
  if (!path) throw new Error(`${name} is not installed. Run .ci/${script}, or put it on the PATH.`);
  return path;
}

export const temporaryFolder = (name: string): string => realpathSync(mkdtempSync(join(tmpdir(), `kith-${name}-`)));
