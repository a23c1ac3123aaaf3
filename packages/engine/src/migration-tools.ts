import { indexTerms, messageTerms } from '@kith/memory';
import type { MigrationTools } from '@kith/store';

/** What backfills need of the code above the store, which the store may not import. */
export const MIGRATION_TOOLS: MigrationTools = { indexTerms, messageTerms };
