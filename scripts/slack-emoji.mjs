// Writes the table of Slack's emoji names from the package emoji-datasource, which is the data that Slack uses. The
// package is no dependency, since it is 25 MB of pictures. To update: node scripts/slack-emoji.mjs UNPACKED_PACKAGE
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** @type {(name: string) => string} */
const read = (name) => readFileSync(join(process.argv[2] ?? '.', name), 'utf8');

/** @type {{ unified: string, short_names: string[] }[]} */
const all = JSON.parse(read('emoji.json'));
const entries = all.map(({ unified, short_names }) => [
  String.fromCodePoint(...unified.split('-').map((hex) => Number.parseInt(hex, 16))),
  short_names.join(' '),
]);
const source = `emoji-datasource ${JSON.parse(read('package.json')).version}`;
const table = { source, license: read('LICENSE'), names: Object.fromEntries(entries) };
writeFileSync(
  new URL('../apps/bridge/src/slack/emoji-names.json', import.meta.url),
  `${JSON.stringify(table, null, 2)}\n`,
);
