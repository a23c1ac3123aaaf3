import { type Config, DAY, iso, type Parsed, PURPOSES, SERVICE_OF, STEP_KINDS, VERSION } from '@kith/contracts';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { idFloor } from '../ids.ts';

type Fleet = Parsed<'getFleet', 'response'>;

export async function getFleet({ db, clock, models }: Engine): Promise<Fleet> {
  const backlog = (await store.backlogOf(db, STEP_KINDS, clock.now())).filter(({ steps }) => steps > 0);
  const [waits, counts] = await Promise.all([store.countWaits(db, clock.now()), store.countFleet(db)]);
  return {
    version: VERSION,
    ...counts,
    openTurns: waits.reduce((sum, { turns }) => sum + turns, 0),
    waiting: waits.map(({ reason, turns, since }) => ({ reason, turns, since: iso(since) })),
    models: Object.fromEntries(PURPOSES.map((purpose) => [purpose, models.chain(purpose).map(({ id }) => id)])),
    backlog: backlog.map((row) => ({ service: SERVICE_OF[row.kind], ...row })),
  };
}

export async function pauseFleet(engine: Engine, paused: boolean): Promise<Fleet> {
  await engine.db.transaction((tx) => store.setFleetPaused(tx, paused, engine.clock.now()));
  return getFleet(engine);
}

/**
 * Deletes one batch of everything that is past its retention, and tells whether there is more. A retention of 0 keeps
 * for ever.
 */
export async function prune(
  { db, clock }: Engine,
  keep: Pick<Config, 'keepEventsDays' | 'keepTracesDays' | 'keepRecordsDays' | 'keepFilesDays'>,
): Promise<boolean> {
  const now = clock.now();
  const before = (days: number): number => (days === 0 ? 0 : Math.max(0, now - days * DAY));
  await store.sequenceEvents(db);
  const counts = [
    await store.pruneEvents(db, before(keep.keepEventsDays)),
    await store.pruneTurns(db, before(keep.keepTracesDays), idFloor('turn', before(keep.keepTracesDays))),
    await store.pruneCalls(db, before(keep.keepTracesDays), idFloor('call', before(keep.keepTracesDays)), now),
    await store.pruneRuns(db, before(keep.keepTracesDays)),
    await store.pruneStoryVersions(db, now),
    await store.pruneRecords(db, before(keep.keepRecordsDays)),
    await store.pruneTriggers(db, before(keep.keepTracesDays)),
    await store.pruneTokens(db, now),
  ];
  if (keep.keepFilesDays > 0)
    counts.push(await store.discardOldFiles(db, idFloor('file', before(keep.keepFilesDays)), now));
  return counts.includes(store.PRUNE_BATCH);
}
