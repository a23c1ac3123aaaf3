import {
  type Config,
  DAY,
  type KithEvent,
  type Page,
  type Parsed,
  PURPOSES,
  SERVICE_OF,
  STEP_KINDS,
  VERSION,
  type Visibility,
} from '@kith/contracts';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { idFloor } from '../ids.ts';
import { NUMBER_CURSOR, type PageQuery, readCursor, toPage } from '../paging.ts';

type Fleet = Parsed<'getFleet', 'response'>;

export async function getFleet({ db, clock, models }: Engine): Promise<Fleet> {
  const backlog = (await store.backlogOf(db, STEP_KINDS, clock.now())).filter(({ steps }) => steps > 0);
  return {
    version: VERSION,
    ...(await store.countFleet(db)),
    models: Object.fromEntries(PURPOSES.map((purpose) => [purpose, models.chain(purpose).map(({ id }) => id)])),
    backlog: backlog.map((row) => ({ service: SERVICE_OF[row.kind], ...row })),
  };
}

export async function pauseFleet(engine: Engine, paused: boolean): Promise<Fleet> {
  await engine.db.transaction((tx) => store.setFleetPaused(tx, paused, engine.clock.now()));
  return getFleet(engine);
}

export async function listFlags(
  { db }: Engine,
  { cursor, limit, personaIds }: PageQuery & Visibility,
): Promise<Page<KithEvent>> {
  const rows = await store.listFlags(db, personaIds, readCursor(cursor, NUMBER_CURSOR), limit + 1);
  return toPage(rows, limit, ({ ordinal }) => ordinal, store.toEvent);
}

/**
 * Deletes one batch of everything that is past its retention, and tells whether there is more. A retention of 0 keeps
 * for ever.
 */
export async function prune(
  { db, clock }: Engine,
  keep: Pick<Config, 'keepEventsDays' | 'keepTracesDays' | 'keepRecordsDays'>,
): Promise<boolean> {
  const now = clock.now();
  const before = (days: number): number => (days === 0 ? 0 : Math.max(0, now - days * DAY));
  await store.sequenceEvents(db);
  const counts = [
    await store.pruneEvents(db, before(keep.keepEventsDays)),
    await store.pruneTurns(db, before(keep.keepTracesDays), idFloor('turn', before(keep.keepTracesDays))),
    await store.pruneCalls(db, before(keep.keepTracesDays), idFloor('call', before(keep.keepTracesDays)), now),
    await store.pruneRecords(db, before(keep.keepRecordsDays)),
    await store.pruneTokens(db, now),
  ];
  return counts.includes(store.PRUNE_BATCH);
}
