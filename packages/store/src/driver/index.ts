// The only file of the driver that the rest of the store may import.
export { createDatabase } from './create.ts';
export { openEmbedded } from './embedded.ts';
export { codeOf, DatabaseLimitReached, DatabaseUnavailable, describe } from './errors.ts';
export type { Pool } from './pool.ts';
export { isPooled } from './pooler.ts';
export { openPostgres, waitForPostgres } from './postgres.ts';
