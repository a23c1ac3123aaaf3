import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Child } from '@kith/testkit';

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));

export type Environment = Record<string, string | undefined>;

/** The machine's own settings and keys never reach a Kith under test. */
export function cleanEnvironment(): Environment {
  const settings = /^(KITH_|DATABASE_URL|REDIS_URL|OPENAI_|npm_(?!config))|_API_KEY$/;
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !settings.test(name)));
}

/** Runs the built `kith` command in a folder. `root` is the checkout that it was built in. */
export function kith(args: string[], cwd: string, env: Environment = {}, root: string = ROOT): Child {
  return new Child(process.execPath, [join(root, 'dist/cli.js'), ...args], {
    cwd,
    env: { ...cleanEnvironment(), ...env },
  });
}

/** Resolves once the process serves, to its URL if it has one. */
export async function ready(child: Child): Promise<string> {
  return JSON.parse(await child.line(/"msg":"Ready"/)).url;
}
