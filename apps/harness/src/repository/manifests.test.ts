// Users install the root package, in which the workspaces are bundled and third-party packages are not.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '@kith/fixtures/kith';
import { expect, test } from 'vitest';

const manifestIn = (folder) => JSON.parse(readFileSync(join(ROOT, folder, 'package.json'), 'utf8'));
const root = manifestIn('.');
const workspaces = ['apps', 'packages'].flatMap((parent) =>
  readdirSync(join(ROOT, parent), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => manifestIn(join(parent, name))),
);

test('the root lists exactly the third-party packages of the workspaces that are bundled', () => {
  const bundled = new Set(['@kith/cli', '@kith/library', '@kith/client']);
  const needed = {};
  for (const workspace of bundled)
    for (const [name, range] of Object.entries(workspaces.find((each) => each.name === workspace).dependencies ?? {}))
      if (name.startsWith('@kith/')) bundled.add(name);
      else needed[name] = range;
  expect(root.dependencies).toEqual(needed);
});

test('every manifest asks for the same version of a package', () => {
  const ranges = new Map();
  for (const { dependencies, devDependencies } of [root, ...workspaces])
    for (const [name, range] of Object.entries({ ...dependencies, ...devDependencies }))
      ranges.set(name, new Set(ranges.get(name)).add(range));
  expect([...ranges].filter(([, asked]) => asked.size > 1)).toEqual([]);
});

test('every workspace that has tests has a script for turbo to run them with', () => {
  for (const parent of ['apps', 'packages'])
    for (const { name } of readdirSync(join(ROOT, parent), { withFileTypes: true }).filter((each) =>
      each.isDirectory(),
    )) {
      const folder = `${parent}/${name}`;
      if (readdirSync(join(ROOT, folder, 'src'), { recursive: true }).some((file) => file.endsWith('.test.ts')))
        expect(manifestIn(folder).scripts.test, folder).toContain(`vitest run --root ../.. ${folder}/src/`);
    }
});
