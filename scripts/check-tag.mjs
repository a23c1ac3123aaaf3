// Stops a release whose tag is not the package's version. Otherwise it prints the npm channel, as a workflow output.
import { readFileSync } from 'node:fs';

/** @type {{ version: string }} */
const { version } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));
const tag = process.argv[2];

if (tag === `v${version}`) console.log(`channel=${/^[\d.]+-/.test(version) ? 'next' : 'latest'}`);
else {
  console.error(`The tag is ${tag ?? 'missing'}, but package.json has the version ${version}. Tag it v${version}.`);
  process.exitCode = 1;
}
