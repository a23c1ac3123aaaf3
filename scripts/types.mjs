// Writes the declarations of `kith` and `kith/client` to dist/types/. The workspaces are not published, so references
// to them become relative, and only the files that the two entries reach are kept.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const ENTRIES = ['library/src/index', 'client/src/index'];
const target = join(root, 'dist/types');

/** @type {(folder: string) => void} */
function emit(folder) {
  const config = {
    extends: join(root, 'tsconfig.base.json'),
    compilerOptions: {
      noEmit: false,
      noCheck: true,
      declaration: true,
      emitDeclarationOnly: true,
      rootDir: join(root, 'packages'),
      outDir: folder,
      paths: { '@kith/*': [join(root, 'packages/*/src/index.ts')] },
    },
    files: ENTRIES.map((entry) => join(root, `packages/${entry}.ts`)),
    include: [],
  };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify(config));
  const tsc = fileURLToPath(new URL('bin/tsc', import.meta.resolve('typescript/package.json')));
  execFileSync(process.execPath, [tsc, '-p', folder], { stdio: ['ignore', 2, 2] });
}

/** @type {(folder: string) => void} */
function keepReached(folder) {
  const reached = new Set(ENTRIES);
  for (const module of reached) {
    const here = posix.dirname(module);
    const text = readFileSync(join(folder, `${module}.d.ts`), 'utf8').replace(
      /(from |import\()['"](?:@kith\/(\w+)|(\.[^'"]*)\.[jt]s)['"]/g,
      (_, lead, workspace, path) => {
        const other = workspace ? `${workspace}/src/index` : posix.join(here, path);
        reached.add(other);
        return `${lead}'./${posix.relative(here, other)}.js'`;
      },
    );
    mkdirSync(join(target, here), { recursive: true });
    writeFileSync(join(target, `${module}.d.ts`), text);
  }
}

rmSync(target, { recursive: true, force: true });
mkdirSync(target, { recursive: true });
const scratch = mkdtempSync(join(root, 'dist/emitted-'));
try {
  emit(scratch);
  keepReached(scratch);
} finally {
  rmSync(scratch, { recursive: true });
}
