// A persona may have thousands of facts. They are stored and erased in short transactions.
import { type DueStep, HOUR, type Instant, KithError, type PersonaFile } from '@kith/contracts';
import { addFacts, deleteFacts, deleteSpaces, type Language, listFacts } from '@kith/memory';
import * as store from '@kith/store';
import { inBatches, thenRest } from '../bulk.ts';
import type { Engine } from '../engine.ts';

type FileFact = PersonaFile['facts'][number];

/** Storing a fact or a topic takes about as long as indexing this many characters. */
const ROW_COST = 150;
const ERASED_AT_ONCE = 25;

/** An import that has stored nothing for this long has died with its process. */
const ABANDONED_AFTER = HOUR;

const costOf = ({ text, topics }: FileFact): number =>
  [text, ...topics].reduce((sum, { length }) => sum + length + ROW_COST, 0);

const stalled = (): KithError =>
  new KithError('unavailable', 'The import stalled, and was undone. Send the file again.');

/**
 * Stores the facts of a persona that does not exist yet, where nobody can see them. Its `prepare` step is set for later,
 * and erases them if the persona never comes. Gives the work that the transaction which creates the persona must do.
 */
export async function stageFacts(
  { db, clock }: Engine,
  key: string,
  facts: FileFact[],
  language: Language,
): Promise<(tx: store.Sql) => Promise<void>> {
  const at = clock.now();
  const batches = inBatches(facts, costOf);
  const last = batches.pop() ?? [];
  let step: DueStep | undefined;

  async function add(tx: store.Sql, batch: FileFact[]): Promise<void> {
    if (step && !(await store.finishStep(tx, step))) throw stalled();
    const added = batch.map((fact) => ({ ...fact, clientId: fact.clientId ?? null, about: 'persona' as const }));
    await addFacts(
      tx,
      key,
      added.map((fact) => ({ ...fact, origin: 'added', at })),
      language,
      at,
    );
  }

  for (const batch of batches) {
    [step] = await thenRest(() =>
      db.transaction(async (tx) => {
        await add(tx, batch);
        const dueAt = clock.now() + ABANDONED_AFTER;
        return store.putStep(tx, { kind: 'prepare', subject: key, dueAt, lane: 'background' });
      }),
    );
  }
  return (tx) => add(tx, last);
}

/** Erases a few of a persona's facts. True once all are gone, and their space with them. */
export async function eraseSomeFacts(tx: store.Sql, key: string, now: Instant): Promise<boolean> {
  const facts = await listFacts(tx, key, now, true, Number.MAX_SAFE_INTEGER, ERASED_AT_ONCE);
  const done = facts.length < ERASED_AT_ONCE;
  await (done
    ? deleteSpaces(tx, [key])
    : deleteFacts(
        tx,
        facts.map(({ id }) => id),
      ));
  return done;
}

/** The `prepare` step of an import that never made its persona. Each run erases a few facts. */
export function discardStagedFacts({ db, clock }: Engine, step: DueStep): Promise<DueStep[]> {
  return db.transaction(async (tx) => {
    const now = clock.now();
    if (!(await store.finishStep(tx, step)) || (await eraseSomeFacts(tx, step.subject, now))) return [];
    return store.putStep(tx, { ...step, dueAt: now });
  });
}
