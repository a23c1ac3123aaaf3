// The `kith` command of a checkout. It runs in this process, so signals reach it.
import './setup.mjs';

await import(new URL('../dist/cli.js', import.meta.url).href);
