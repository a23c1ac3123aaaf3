import { type DueStep, MINUTE, SECOND } from '@kith/contracts';
import { jittered, MAX_STEP_ATTEMPTS, modelRetryAt, stepRetryMs, stillFailingSince } from '@kith/core';
import { ModelError } from '@kith/models';
import { type Claim, claimStep, DatabaseLimitReached, DatabaseUnavailable, postponeStep } from '@kith/store';
import type { Engine } from '../engine.ts';
import { OverBudget } from '../models/budget.ts';
import { NotNow } from '../models/slots.ts';
import type { Failure, Handler, Handlers } from '../step.ts';
import { failStepSpan, inStepSpan } from './span.ts';

/**
 * Runs a step if it is still pending, and gives the steps that are due next. It throws only when the database is down.
 * A step that is passed in early is claimed at once, and runs when `due` resolves. A `fresh` step has had no attempt
 * and needs no claim, since its handler counts the first attempt, as a delivery's lease does.
 */
export type StepRunner = (step: DueStep, signal?: AbortSignal, due?: Promise<void>) => Promise<DueStep[]>;

/** From this attempt on a step may be what kills its process, so no two such steps run side by side. */
const SUSPECT_FROM = 3;

const CRASHED: Failure = {
  code: 'step_crashed',
  detail: `A step was started ${MAX_STEP_ATTEMPTS} times and never finished. The worker's log has the cause.`,
};

/** Why a step was put off, as an operator is told. The error of a crash may hold anything, so it is only logged. */
const WAITS = {
  crash: "The last try crashed. The worker's log has the cause.",
  database: 'The database did not answer.',
  stopped: 'Its worker was stopped.',
  notNow: 'The fleet is paused, or the model is busy with other calls.',
};

interface Run {
  engine: Engine;
  handler: Handler;
  step: DueStep;
  claim: Claim;
  signal: AbortSignal | undefined;
}

/** Runs the step again after `waitMs`, and counts this attempt against it. */
function retry(
  { engine, step, claim }: Run,
  waitMs: number,
  detail: string,
  attempts = claim.attempts,
): Promise<DueStep[]> {
  return postponeStep(engine.db, step, {
    dueAt: engine.clock.now() + waitMs,
    attempts,
    failingSince: claim.failingSince,
    detail,
  });
}

/** Runs the step again after `waitMs` without counting this attempt, since the step was not at fault. */
function postpone(run: Run, waitMs: number, detail: string): Promise<DueStep[]> {
  return retry(run, waitMs, detail, run.claim.attempts - 1);
}

const underlyingError = (error: unknown): unknown => (error instanceof DatabaseUnavailable ? error.cause : error);

function giveUp(run: Run, failure: Failure): Promise<DueStep[]> {
  const { engine, handler, step } = run;
  engine.tracer?.current()?.fail(failure.code);
  engine.log.error({ kind: step.kind, subject: step.subject, code: failure.code }, 'A step was given up');
  return handler.giveUp(engine, step, failure).catch((error: unknown) => {
    engine.log.error(
      { kind: step.kind, subject: step.subject, err: underlyingError(error) },
      'Giving up a step failed',
    );
    return retry(run, MINUTE, WAITS.crash);
  });
}

function awaitModel(run: Run, error: ModelError): Promise<DueStep[]> {
  const { db, clock, random } = run.engine;
  const now = clock.now();
  const failingSince = run.claim.failingSince ?? now;
  const dueAt = error.retryable ? modelRetryAt(failingSince, now, error.retryAfterMs, random) : null;
  if (dueAt === null) return giveUp(run, { code: error.code, detail: error.message });
  return postponeStep(db, run.step, { dueAt, attempts: 0, failingSince, detail: error.message.replaceAll('\0', '') });
}

/** Logs a crash and retries the step. The attempt counts, so that a step which always crashes is given up. */
function crashed(run: Run, error: unknown): Promise<DueStep[]> {
  const { engine, step, claim } = run;
  const about = { kind: step.kind, subject: step.subject, attempt: claim.attempts };
  engine.log.error({ ...about, err: underlyingError(error) }, 'A step crashed');
  return retry(run, stepRetryMs(claim.attempts, engine.random), WAITS.crash);
}

/**
 * Retries a step after a database outage, on a model's retry schedule and without counting the attempt. If the outage
 * outlasts that schedule although claims succeed, the step is the likely cause, so its attempts count again.
 */
function awaitDatabase(run: Run, error: DatabaseUnavailable): Promise<DueStep[]> {
  const { db, clock, random } = run.engine;
  const failingSince = run.claim.failingSince ?? clock.now();
  const dueAt = modelRetryAt(failingSince, clock.now(), null, random);
  if (dueAt === null) return crashed(run, error);
  return postponeStep(db, run.step, { dueAt, attempts: run.claim.attempts - 1, failingSince, detail: WAITS.database });
}

const attempt = (run: Run): Promise<DueStep[]> => inStepSpan(run.engine, run.step, run.claim, () => runHandler(run));

async function runHandler(run: Run): Promise<DueStep[]> {
  const { engine, handler, step, claim, signal } = run;
  try {
    return await handler.run(engine, step, signal, claim.attempts);
  } catch (error) {
    failStepSpan(engine, error);
    if (signal?.aborted) return postpone(run, 0, WAITS.stopped);
    if (error instanceof DatabaseLimitReached) return crashed(run, error);
    if (error instanceof DatabaseUnavailable) return awaitDatabase(run, error);
    if (error instanceof NotNow) return postpone(run, jittered(error.waitMs, engine.random), WAITS.notNow);
    if (error instanceof OverBudget) return postpone(run, error.recheckAt - engine.clock.now(), error.message);
    if (error instanceof ModelError) return awaitModel(run, error);
    return crashed(run, error);
  }
}

export function createStepRunner(engine: Engine, handlers: Handlers): StepRunner {
  let suspectRunning = false;
  return async (step, signal, due) => {
    const handler = handlers[step.kind];
    const claim = handler && (step.fresh ? { attempts: 1, failingSince: null } : await claimStep(engine.db, step));
    if (!handler || !claim) return [];
    await due;
    const failingSince = stillFailingSince(claim.failingSince, step.dueAt, engine.clock.now());
    const run: Run = { engine, handler, step, claim: { ...claim, failingSince }, signal };
    if (claim.attempts > MAX_STEP_ATTEMPTS) return inStepSpan(engine, step, claim, () => giveUp(run, CRASHED));
    if (claim.attempts < SUSPECT_FROM) return attempt(run);
    if (suspectRunning) return postpone(run, jittered(SECOND / 2, engine.random), WAITS.crash);
    suspectRunning = true;
    return attempt(run).finally(() => {
      suspectRunning = false;
    });
  };
}
