// Bundles the workspaces into dist/. Third-party packages stay external, so the root manifest lists them all.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

const root = new URL('..', import.meta.url);
/** @type {{ version: string, dependencies: Record<string, string> }} */
const manifest = JSON.parse(readFileSync(new URL('package.json', root), 'utf8'));

/** @type {import('esbuild').BuildOptions} */
const options = {
  absWorkingDir: fileURLToPath(root),
  entryPoints: {
    cli: 'apps/cli/src/main.ts',
    library: 'packages/library/src/index.ts',
    'character-thread': 'apps/gateway/src/character-thread.ts',
    'document-reader': 'packages/documents/src/reader-main.ts',
  },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  external: Object.keys(manifest.dependencies),
  define: { KITH_VERSION: JSON.stringify(manifest.version) },
  metafile: true,
  logLevel: 'warning',
};

/**
 * The client is built apart, so that it shares no chunk with code that needs Node.
 * @type {import('esbuild').BuildOptions}
 */
const client = {
  ...options,
  entryPoints: { client: 'packages/client/src/index.ts' },
  platform: 'neutral',
  target: 'es2022',
};

// Old chunks go only once the new ones are written, so a running Kith never finds dist/ empty.
const written = [options, client].flatMap((each) => Object.keys(buildSync(each).metafile?.outputs ?? {}));
for (const file of readdirSync(new URL('dist', root))) {
  if (file.endsWith('.js') && !written.includes(`dist/${file}`))
    rmSync(new URL(`dist/${file}`, root), { recursive: true, force: true });
}

await import('./build-console.mjs');
await import('./build-widget.mjs');
