import type { Instant, Mode, Parsed, Visibility } from '@kith/contracts';
import { presenceAt, toAvailability } from '@kith/core';
import * as store from '@kith/store';
import { thenRest } from '../bulk.ts';
import type { Engine } from '../engine.ts';
import { ID_CURSOR, readCursor, toCursor, toPage } from '../paging.ts';
import { toPersona } from '../persona/shown.ts';

type Listing = Parsed<'listPersonas', 'response'>;

/** Presence is worked out and not stored, so a request that filters by it looks at no more personas than this. */
const MOST_SCANNED = 1000;
/** The presence of this many personas is read and worked out in a few milliseconds. */
const SCANNED_AT_ONCE = 50;

interface Scan {
  keys: string[];
  /** The key that the next page starts after, unless the scan has reached the last persona. */
  stoppedAt: string | undefined;
}

/** Finds up to `limit` personas that are in a mode, in short pieces between other users' turns. */
async function scanFor(
  { db }: Engine,
  mode: Mode,
  filter: store.PersonaFilter,
  now: Instant,
  limit: number,
): Promise<Scan> {
  const keys: string[] = [];
  let afterKey = filter.afterKey;
  for (let scanned = 0; scanned < MOST_SCANNED; scanned += SCANNED_AT_ONCE) {
    afterKey = await thenRest(async () => {
      const lives = await store.listLives(db, { ...filter, afterKey }, now, SCANNED_AT_ONCE);
      keys.push(...lives.filter(({ life }) => presenceAt(life, now).mode === mode).map(({ key }) => key));
      return lives[SCANNED_AT_ONCE - 1]?.key;
    });
    if (keys.length > limit) return { keys: keys.slice(0, limit), stoppedAt: keys[limit - 1] };
    if (afterKey === undefined) break;
  }
  return { keys, stoppedAt: afterKey };
}

export async function listPersonas(
  engine: Engine,
  { personaIds, search, presence, cursor, limit }: Parsed<'listPersonas', 'query'> & Visibility,
): Promise<Listing> {
  const now = engine.clock.now();
  const filter = { personaIds, search, afterKey: readCursor(cursor, ID_CURSOR) };
  const scan = presence && (await scanFor(engine, presence, filter, now, limit));
  const page = toPage(
    await store.listPersonas(engine.db, scan ? { keys: scan.keys } : filter, now, limit + 1),
    limit,
    ({ persona }) => persona.key,
    ({ persona, life }) => ({ ...toPersona(persona), availability: toAvailability(presenceAt(life, now)) }),
  );
  if (!scan) return page;
  return {
    // A persona may have been given an override since the scan saw it.
    data: page.data.filter(({ availability }) => availability.mode === presence),
    nextCursor: scan.stoppedAt === undefined ? null : toCursor(scan.stoppedAt),
  };
}
