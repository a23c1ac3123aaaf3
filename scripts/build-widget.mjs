// Bundles the chat widget into dist/widget/widget.js, one classic script with its styles inside. It takes about 0.1 s.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));

/** @type {import('esbuild').BuildOptions} */
const options = {
  absWorkingDir: root,
  bundle: true,
  minify: true,
  // The styles rely on the browser's own light-dark().
  target: ['chrome123', 'firefox124', 'safari17.5'],
  logLevel: 'warning',
};

/** @type {import('esbuild').Plugin} */
const plugin = {
  name: 'widget',
  setup({ onResolve, onLoad }) {
    // The client's webhook check is never called here, but its library would be kept for the sake of side effects.
    onResolve({ filter: /^\.\/webhooks\.ts$/ }, ({ path, resolveDir }) => ({
      path: join(resolveDir, path),
      sideEffects: false,
    }));
    onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { outputFiles } = await build({ ...options, entryPoints: [path], write: false });
      return { contents: outputFiles[0]?.text, loader: 'text' };
    });
  },
};

const licence = readFileSync(join(root, 'node_modules/eventsource-parser/LICENSE'), 'utf8');

await build({
  ...options,
  entryPoints: ['apps/widget/src/index.ts'],
  outfile: 'dist/widget/widget.js',
  format: 'iife',
  plugins: [plugin],
  footer: { js: `/*! This script includes eventsource-parser.\n${licence}*/` },
});
