import type { Migration } from '../migration.ts';
import { collectionParts } from './collections.ts';
import { embeddingMarks } from './embedding-marks.ts';
import { loreParts } from './lore.ts';
import { indexTables, largeSpaces, longConversations } from './search-indexes.ts';
import { topicParts } from './topics.ts';

/** Adds the inverted index, collections of documents, keyed lore, and the facts that an IdentityDB client adds. */
export const knowledge: Migration = {
  // Older code would forget a message and leave its postings, and would put keyed lore into every prompt.
  oldestCode: 7,
  parts: [indexTables, embeddingMarks, ...collectionParts, ...loreParts, ...topicParts, longConversations, largeSpaces],
};
