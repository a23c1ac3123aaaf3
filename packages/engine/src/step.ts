import { type DueStep, HOUR, KithError, type StepKind } from '@kith/contracts';
import { DatabaseUnavailable, finishStep, postponeStep } from '@kith/store';
import type { Engine } from './engine.ts';

export interface Failure {
  code: string;
  detail: string;
}

/** What a worker knows of one kind of step. Both functions give the steps that are due next, and never enqueue. */
export interface Handler {
  run(engine: Engine, step: DueStep, signal: AbortSignal | undefined, attempts: number): Promise<DueStep[]>;
  /** Ends a step that cannot be done. */
  giveUp(engine: Engine, step: DueStep, failure: Failure): Promise<DueStep[]>;
}

export type Handlers = Partial<Record<StepKind, Handler>>;

/**
 * Tells whether an error is a `KithError` that a step may store as the outcome of its work. An outage of the database
 * says nothing of the work, and must reach the runner, which runs the step again.
 */
export const isProblem = (error: unknown): error is KithError =>
  error instanceof KithError && !(error instanceof DatabaseUnavailable);

/** Gives up a step that nobody waits for, by deleting it. */
export async function drop({ db }: Engine, step: DueStep): Promise<DueStep[]> {
  await finishStep(db, step);
  return [];
}

/** Puts off a step that keeps crashing, where its work must be done and nothing would order it again. */
export function tryLater({ db, clock }: Engine, step: DueStep, { detail }: Failure): Promise<DueStep[]> {
  return postponeStep(db, step, { dueAt: clock.now() + HOUR, attempts: 0, detail });
}
