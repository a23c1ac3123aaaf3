import { relative, sep } from 'node:path';

const script = process.argv[1] ?? '';

/** Whether this process came from `npm start` or `npm run kith` in a checkout. */
const inCheckout = script.endsWith(`scripts${sep}kith.mjs`);
const installed = script.includes(`node_modules${sep}.bin`) ? relative('', script) : 'kith';

/** The user types this to run Kith again. It is never npx, which would fetch an unrelated package of the same name. */
export const KITH: string = inCheckout ? 'npm run kith --' : installed;
export const START: string = inCheckout ? 'npm start' : `${KITH} start`;
