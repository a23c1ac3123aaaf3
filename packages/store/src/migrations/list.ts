import { initial } from './0001-initial/index.ts';
import { recallAndLoad } from './0002-recall-and-load/index.ts';
import { participants } from './0003-participants/index.ts';
import { flagsAndRetries } from './0004-flags-and-retries/index.ts';
import { versions } from './0005-versions/index.ts';
import { characters } from './0006-characters/index.ts';
import { knowledge } from './0007-knowledge/index.ts';
import { rooms } from './0008-rooms/index.ts';
import { media } from './0009-media/index.ts';
import { bridges } from './0010-bridges/index.ts';
import { triggers } from './0011-triggers/index.ts';
import { sharedPrompts } from './0012-shared-prompts/index.ts';
import { batches } from './0013-batches/index.ts';
import { tracing } from './0014-tracing/index.ts';
import { largeFleets } from './0015-large-fleets/index.ts';
import { waits } from './0016-waits/index.ts';
import type { Migration } from './migration.ts';

/** A migration's version is its place in this list, from 1. A released one is never edited. */
export const MIGRATIONS: Migration[] = [
  { oldestCode: 1, parts: [{ name: 'initial', change: initial }] },
  recallAndLoad,
  participants,
  flagsAndRetries,
  versions,
  characters,
  knowledge,
  rooms,
  media,
  bridges,
  triggers,
  sharedPrompts,
  batches,
  tracing,
  largeFleets,
  waits,
];

export const LATEST_VERSION: number = MIGRATIONS.length;
