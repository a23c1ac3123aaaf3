import { mkdirSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { LIMITS } from '@kith/contracts';
import { temporaryFolder } from '@kith/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { listFolder } from './folder.ts';

function folderWith(...names: string[]): string {
  const root = temporaryFolder('documents');
  onTestFinished(() => rmSync(root, { recursive: true }));
  const folder = join(root, 'course');
  mkdirSync(folder);
  for (const name of names) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), 'Text.');
  }
  return folder;
}

const listed = (folder: string): string[] =>
  listFolder(folder).map(({ name, skipped, fault }) => [name, skipped, fault].filter(Boolean).join(': '));

test('names are relative paths in NFC, and hidden files and lock files are left out', () => {
  const folder = folderWith('A.MD', 'cafe\u0301/menu.txt', '.git/x.md', '.DS_Store', '~$plan.docx', 'map.png');
  expect(listed(folder)).toEqual(['A.MD', 'caf\u00e9/menu.txt', 'map.png: Kith does not read this kind of file.']);
});

test('a link is followed, unless it leads back to itself or to a folder above it', () => {
  const folder = folderWith('deep/a.md', '../common/b.md', '../private.md');
  symlinkSync('../common', join(folder, 'linked'));
  symlinkSync('..', join(folder, 'deep/up'));
  symlinkSync('..', join(folder, 'out'));
  symlinkSync('self.md', join(folder, 'self.md'));
  symlinkSync('nowhere', join(folder, 'unmounted'));
  const loop = 'It is a link that leads back to itself.';
  expect(listed(folder)).toEqual([
    'deep/a.md',
    `deep/up: ${loop}`,
    'linked/b.md',
    `out: ${loop}`,
    `self.md: ${loop}`,
    expect.stringMatching(/^unmounted: .*broken link/),
  ]);
});

test('a file that is too large, or whose name is too long, is at fault', () => {
  const folder = folderWith('huge.pdf', `${'n'.repeat(200)}/${'n'.repeat(200)}.md`);
  truncateSync(join(folder, 'huge.pdf'), LIMITS.fileBytes + 1);
  expect(listed(folder)).toEqual([
    'huge.pdf: It is larger than the limit of 20 MB.',
    expect.stringContaining('the limit is 256 characters'),
  ]);
});

// On macOS the two names are one file.
test.runIf(process.platform === 'linux')('two files that would be one document are both at fault', () => {
  const same = expect.stringContaining('\u00e9.md: Another file has the same name');
  expect(listed(folderWith('e\u0301.md', '\u00e9.md'))).toEqual([same, same]);
});

test('a folder with no document, a missing folder and a file are refused', () => {
  const folder = folderWith('map.png');
  expect(() => listFolder(folder)).toThrow('has no document');
  expect(() => listFolder(join(folder, 'absent'))).toThrow('there is no such folder');
  expect(() => listFolder(join(folder, 'map.png'))).toThrow('it is a file, not a folder');
});
