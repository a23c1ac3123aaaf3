// On npm, the name `kith` belongs to an unrelated package. Nothing that a user reads or runs may ask a registry for it.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '@kith/fixtures/kith';
import { expect, test } from 'vitest';
import { parse } from 'yaml';

const NAME = String.raw`kith(?:/client|@(?!npm:@|file:|git\+|github:|https:)\S+?)?(?=[\s;:)<]|\.?$|\.\s)`;
const RUNS = String.raw`npx|pnpx|bunx|(?:npm|pnpm|yarn|bun) (?:--?\S+ )*(?:exec|x|dlx)`;
const INSTALLS = String.raw`(?:npm|pnpm|yarn|bun|deno) (?:--?\S+ |global )*(?:i|install|add|update|up|link)`;
const FETCHES = [
  String.raw`\b(?:${RUNS}) (?:--?\S* )*(?:--package=)?${NAME}`,
  String.raw`\b(?:${INSTALLS}) (?:[\w@./=^-]+ ){0,8}?${NAME}`,
  String.raw`\b(?:npm:|esm\.sh/|unpkg\.com/|jsdelivr\.net/npm/|npmjs\.com/package/)kith\b`,
  String.raw`\bkith : (?:[~^*\d]|latest)`,
].map((source) => new RegExp(source, 'm'));

/** Quotes, commas and brackets become spaces, so a command in an MCP client's JSON reads as it would in a shell. */
function fetchesIn(text: string): string[] {
  const words = text.replace(/"?\bargs"?:/g, ' ').replace(/[\s"'`,[\]\\]+/g, ' ');
  return FETCHES.flatMap((pattern) => pattern.exec(words)?.[0] ?? []);
}

function filesUnder(folder: string): string[] {
  return readdirSync(join(ROOT, folder), { withFileTypes: true }).flatMap((entry) => {
    if (
      /^(node_modules|dist|released|package-lock\.json)$|^\.(?!ci$|github$)|\.(png|gz|tgz|test\.ts)$/.test(entry.name)
    )
      return [];
    return entry.isDirectory() ? filesUnder(join(folder, entry.name)) : entry.isFile() ? join(folder, entry.name) : [];
  });
}

test.each([
  'npx kith start',
  'Run `npx -y kith@latest mcp`.',
  'npx --package=kith kith',
  'npm i kith',
  'npm install --save zod kith.',
  'npm -g install kith@0.1.0',
  'npm exec -- kith doctor',
  'pnpm dlx kith',
  'yarn global add kith',
  'bunx kith',
  '{"command": "npx",\n "args": ["-y", "kith", "mcp"]}',
  '"dependencies": { "kith": "^0.1.0" }',
  "import { KithClient } from 'https://esm.sh/kith/client';",
])('%j would fetch the unrelated package', (text) => {
  expect(fetchesIn(text)).not.toEqual([]);
});

test.each(['npm run kith -- setup', 'npm install ./kith-0.1.0.tgz', 'npm install kith@npm:@acme/kith'])(
  '%j would not',
  (text) => {
    expect(fetchesIn(text)).toEqual([]);
  },
);

test('no page, example, message or script would', () => {
  const files = filesUnder('.');
  expect(files).toEqual(expect.arrayContaining(['README.md', 'docs/mcp.md', 'apps/console/src/chat/notices.tsx']));
  const found = files.flatMap((file) =>
    fetchesIn(readFileSync(join(ROOT, file), 'utf8')).map((command) => `${file}: ${command}`),
  );
  expect(found).toEqual([]);
});

test('a release is published only under a scope that the owner sets', () => {
  expect(JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'))).toMatchObject({ name: 'kith', private: true });
  const { jobs } = parse(readFileSync(join(ROOT, '.github/workflows/release.yml'), 'utf8'));
  const scriptOf = ({ steps = [] }) => steps.map(({ run }) => run).join('\n');
  const publishing = Object.values(jobs).filter((job) => scriptOf(job).includes('npm publish'));
  expect(publishing.map((job) => job.if)).toEqual(["vars.NPM_SCOPE != ''"]);
  expect(scriptOf(publishing[0])).toMatch(/npm pkg set name="@\$\{NPM_SCOPE#@\}\/kith".*npm publish/s);
});
