// Holds the README and the pages under docs/ to the repository that they describe.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT } from '@kith/fixtures/kith';
import { expect, test } from 'vitest';

const FOLDERS = ['apps', 'packages', 'docs', 'examples', 'infra', 'scripts', '.ci', '.github'];

function pathsUnder(folder) {
  return readdirSync(join(ROOT, folder), { withFileTypes: true }).flatMap((entry) => {
    if (/^(node_modules|dist|\.turbo)$/.test(entry.name)) return [];
    const path = `${folder}/${entry.name}`;
    return entry.isDirectory() ? [path, ...pathsUnder(path)] : [path];
  });
}

const PATHS = [...readdirSync(ROOT), ...FOLDERS.flatMap(pathsUnder)];
const PAGES = ['README.md', ...PATHS.filter((path) => /^docs\/.*\.md$/.test(path))];

const read = (page) => readFileSync(join(ROOT, page), 'utf8');
const withoutBlocks = (text) => text.replace(/^ *```.*?^ *```/gms, '');

const isFromRoot = (word) => FOLDERS.some((folder) => word.startsWith(`${folder}/`));

/** Paths from the root, and source files that are named by the end of their path. */
function pathsIn(text) {
  const words = (text.match(/[\w.*/-]+/g) ?? []).map((word) => word.replace(/^(\.\.\/)+|[./]+$/g, ''));
  return [...new Set(words.filter((word) => isFromRoot(word) || /\w\.(tsx?|mjs)$/.test(word)))];
}

function exists(named) {
  const pattern = named.replaceAll('.', '\\.').replaceAll('*', '[^/]*');
  const matcher = new RegExp(`${isFromRoot(named) ? '^' : '(^|/)'}${pattern}$`);
  return PATHS.some((path) => matcher.test(path));
}

/** As GitHub makes them from headings. */
function anchorsOf(page) {
  const headings = withoutBlocks(read(page)).match(/(?<=^#+ ).*/gm);
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

function leadsSomewhere(page, link) {
  const [file, anchor] = link.split('#');
  const target = file ? join(dirname(page), file) : page;
  return existsSync(join(ROOT, target)) && (anchor === undefined || anchorsOf(target).includes(anchor));
}

test('a missing path, file or heading is noticed', () => {
  const text = 'See `packages/gone`, `apps/*-worker`, `gone.ts` and `kith.ts`. Run node examples/gone.mjs.';
  expect(pathsIn(text).filter((path) => !exists(path))).toEqual(['packages/gone', 'gone.ts', 'examples/gone.mjs']);
  expect(leadsSomewhere('README.md', 'docs/gone.md')).toBe(false);
  expect(leadsSomewhere('README.md', 'docs/cli.md#gone')).toBe(false);
});

test.each(PAGES)('every repository path that %s names exists', (page) => {
  expect(pathsIn(read(page)).filter((path) => !exists(path))).toEqual([]);
});

test.each(PAGES)('every link in %s leads to a file and a heading', (page) => {
  const links = withoutBlocks(read(page)).match(/(?<=\]\()(?!https?:)[^)]+/g) ?? [];
  expect(links.filter((link) => !leadsSomewhere(page, link))).toEqual([]);
});

test('the README lists every page', () => {
  expect(PAGES.slice(1).filter((page) => !read('README.md').includes(`(${page})`))).toEqual([]);
});

test('the walk through a turn names at most 15 files', () => {
  expect(pathsIn(read('docs/turn.md')).length).toBeLessThanOrEqual(15);
});
