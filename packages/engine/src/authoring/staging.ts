// An imported persona may have thousands of facts and a large picture. They are stored and erased in short transactions.
import { type DueStep, HOUR, type Instant, KithError, loreOf } from '@kith/contracts';
import { type FileFact, mediaTypeOf } from '@kith/core';
import { addFacts, deleteFacts, deleteSpaces, type Language, listFacts } from '@kith/memory';
import * as store from '@kith/store';
import { inBatches, thenRest } from '../bulk.ts';
import type { Engine } from '../engine.ts';

/** Storing a fact or a topic takes about as long as indexing this many characters. */
const ROW_COST = 150;
const ERASED_AT_ONCE = 25;
const PART_BYTES = 2 ** 20;

/** An import that has stored nothing for this long has died with its process. */
const ABANDONED_AFTER = HOUR;

const costOf = ({ text, topics, keys = [] }: Pick<FileFact, 'text' | 'topics' | 'keys'>): number =>
  [text, ...topics, ...keys].reduce((sum, { length }) => sum + length + ROW_COST, 0);

const stalled = (): KithError =>
  new KithError('unavailable', 'The import stalled, and was undone. Send the file again.');

/** Writes one piece of an import. */
export type Piece = (tx: store.Sql) => Promise<void>;

export function factPieces(key: string, facts: FileFact[], language: Language, now: Instant): Piece[] {
  const dated = facts.map(({ clientId, at, until, ...fact }) => ({
    ...fact,
    lore: loreOf(fact),
    clientId: clientId ?? null,
    about: 'persona' as const,
    at: at === undefined ? now : Date.parse(at),
    until: until === undefined ? null : Date.parse(until),
  }));
  return inBatches(dated, costOf).map((batch) => async (tx) => void (await addFacts(tx, key, batch, language, now)));
}

/** Cuts a picture into its start, which is saved with its persona, and the pieces that store the rest. */
export function picturePieces(key: string, picture: Uint8Array): { start: store.ImageStart; pieces: Piece[] } {
  const partOf = (number: number): Uint8Array => picture.subarray(number * PART_BYTES, (number + 1) * PART_BYTES);
  const moreParts = Math.ceil(picture.length / PART_BYTES) - 1;
  return {
    start: { mediaType: mediaTypeOf(picture), bytes: partOf(0), moreParts },
    pieces: Array.from(
      { length: moreParts },
      (_, at) => (tx) => store.insertImagePart(tx, key, at + 1, partOf(at + 1)),
    ),
  };
}

/**
 * Stores the pieces of a persona that does not exist yet, where nobody can see them. Its `prepare` step is set for
 * later, and erases them if the persona never comes. Gives the last piece, for the transaction that creates the persona.
 */
export async function stage({ db, clock }: Engine, key: string, pieces: Piece[]): Promise<Piece> {
  let step: DueStep | undefined;

  async function write(tx: store.Sql, piece: Piece | undefined): Promise<void> {
    if (step && !(await store.finishStep(tx, step))) throw stalled();
    await piece?.(tx);
  }

  for (const piece of pieces.slice(0, -1)) {
    [step] = await thenRest(() =>
      db.transaction(async (tx) => {
        await write(tx, piece);
        const dueAt = clock.now() + ABANDONED_AFTER;
        return store.putStep(tx, { kind: 'prepare', subject: key, dueAt, lane: 'background' });
      }),
    );
  }
  return (tx) => write(tx, pieces.at(-1));
}

/** Erases a few of a persona's facts. True once all are gone, and their space with them. */
export async function eraseSomeFacts(tx: store.Sql, key: string, now: Instant): Promise<boolean> {
  const facts = await listFacts(tx, key, now, { withSuperseded: true, withLore: true, limit: ERASED_AT_ONCE });
  const done = facts.length < ERASED_AT_ONCE;
  await (done
    ? deleteSpaces(tx, [key])
    : deleteFacts(
        tx,
        facts.map(({ id }) => id),
      ));
  return done;
}

/**
 * The `prepare` step of a key that no persona has: that of a failed import, or of the facts that an import replaced. Each
 * run erases a few facts, and the first run the picture.
 */
export function discardStaged({ db, clock }: Engine, step: DueStep): Promise<DueStep[]> {
  return db.transaction(async (tx) => {
    const now = clock.now();
    if (!(await store.finishStep(tx, step))) return [];
    await store.deleteImageParts(tx, step.subject);
    if (await eraseSomeFacts(tx, step.subject, now)) return [];
    return store.putStep(tx, { ...step, dueAt: now });
  });
}
