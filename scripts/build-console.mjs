// Builds the web console into dist/console. Every npm script builds first, so unchanged sources are not built again.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const outDir = join(root, 'dist/console');
const stamp = join(outDir, '.sources');

const SOURCES = [
  'apps/console/index.html',
  'apps/console/src',
  'packages/client/src',
  'package-lock.json',
  'scripts/build-console.mjs',
];

/** @type {(path: string) => string[]} */
const filesIn = (path) =>
  statSync(path).isDirectory() ? readdirSync(path).flatMap((name) => filesIn(join(path, name))) : [path];

const hash = createHash('sha256');
const sources = SOURCES.map((path) => join(root, path)).filter((path) => existsSync(path));
for (const file of sources.flatMap(filesIn)) hash.update(file).update(readFileSync(file));
const digest = hash.digest('hex');

if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== digest) {
  // Vite takes React's build from NODE_ENV, and sets it. Neither may depend on, or leak into, the calling process.
  const { NODE_ENV } = process.env;
  process.env.NODE_ENV = 'production';
  const { build } = await import('vite');
  await build({
    root: join(root, 'apps/console'),
    configFile: false,
    // Relative addresses keep the console working behind a proxy that adds a path.
    base: './',
    logLevel: 'warn',
    // The styles rely on the browser's own light-dark(), which an older target would rewrite.
    build: {
      cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
      outDir,
      emptyOutDir: true,
      assetsInlineLimit: 0,
      modulePreload: false,
      // The console is one script on purpose, so that an open tab asks for no file that an upgrade has removed.
      chunkSizeWarningLimit: 700,
      license: { fileName: 'licenses.md' },
      // The libraries' "use client" directives are for server rendering, and mean nothing in this bundle.
      rolldownOptions: { checks: { moduleLevelDirective: false } },
    },
  });
  writeFileSync(stamp, digest);
  if (NODE_ENV === undefined) delete process.env.NODE_ENV;
  else process.env.NODE_ENV = NODE_ENV;
}
