import type { Attachment, Instant } from '@kith/contracts';
import type { Transaction } from '../database/database.ts';

/** Pure functions that backfills need from packages above this one. The engine supplies them as `MIGRATION_TOOLS`. */
export interface MigrationTools {
  indexTerms(text: string, at: Instant, language: Language): number[];
  messageTerms(message: { text: string; attachments: Attachment[] }, at: Instant, language: Language): number[];
}

interface Language {
  locale: string;
  timezone: string;
}

/** A quick change, such as a new column or table, in one transaction. A string may contain several statements. */
export interface Change {
  name: string;
  change: string | ((tx: Transaction) => Promise<void>);
}

/** An index that is built without blocking writes. The part's name is the index's. */
export interface Index {
  name: string;
  /** What follows `on` in `create index`, such as `events (type, position) where position is not null`. */
  indexOn: string;
  unique?: boolean;
}

/** Work on the rows of a table, a few hundred to a transaction. Each batch commits together with its last key. */
export interface Backfill {
  name: string;
  /** Handles the next rows past the key `after`, which starts as ''. Gives its last key, or undefined if it found no row. */
  backfill(tx: Transaction, after: string, tools: MigrationTools): Promise<string | undefined>;
}

export type Part = Change | Index | Backfill;

export interface Migration {
  /**
   * The oldest code that may run on this schema, as the last migration which that code knows. An earlier version is a
   * promise that such code works before, between and after these parts, and writes no row that a backfill should have seen.
   */
  oldestCode: number;
  /** The parts run in this order, and each is recorded by its name when it is done. */
  parts: Part[];
}
