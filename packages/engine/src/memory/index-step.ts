import type { DueStep, Instant } from '@kith/contracts';
import { fillIndex } from '@kith/memory';
import * as store from '@kith/store';
import { thenRest } from '../bulk.ts';
import type { Engine } from '../engine.ts';

/** Gives each of these spaces an `index` step, unless it has one. */
export async function indexLater(sql: store.Sql, spaces: string[], dueAt: Instant): Promise<DueStep[]> {
  const ensured = spaces.map((subject) => store.ensureStep(sql, { kind: 'index', subject, dueAt, lane: 'background' }));
  return (await Promise.all(ensured)).flat();
}

/** Runs the `index` step: moves one batch of a space's texts into its inverted index, and comes back for the next. */
export async function indexSpace({ db, clock }: Engine, step: DueStep): Promise<DueStep[]> {
  if (await thenRest(() => fillIndex(db, step.subject)))
    return store.postponeStep(db, step, { dueAt: clock.now(), attempts: 0 });
  await store.finishStep(db, step);
  return [];
}
