// A search works without its models, so it waits for them only briefly, never retries, and leaves one that keeps failing
// alone for a while. The model's breaker does not count a missed deadline, so background work goes on with a slow model.
import { type Instant, MINUTE, SECOND } from '@kith/contracts';
import { type Model, ModelError, type ModelErrorCode } from '@kith/models';
import { OverBudget } from './budget.ts';
import { type Asker, type Attempt, callModel } from './call.ts';
import { NotNow } from './slots.ts';
import { modelChoicesOf } from './tiers.ts';

const FAILURES_TO_PAUSE = 3;
const FIRST_PAUSE = 30 * SECOND;
const LONGEST_PAUSE = 5 * MINUTE;
const LOG_EVERY = MINUTE;

/** These failures come from one search's texts, and say nothing of the next search. */
const OF_THE_TEXTS: (ModelErrorCode | undefined)[] = ['model_refused', 'model_context_too_long'];

type SearchPurpose = 'embedding' | 'rerank';

/** Says why a search went on without a model. */
export interface Skip {
  purpose: SearchPurpose;
  model?: string;
  why: 'slow' | 'failed' | 'paused' | 'busy' | 'over_budget';
  /** A model that failed has the code of its error. */
  code?: ModelErrorCode;
  tookMs: number;
}

/** What a process knows of how a model has served its searches. */
interface Health {
  failuresInARow: number;
  pausedUntil: Instant;
  loggedAt: Instant;
}

const healths = new WeakMap<Model, Health>();

function healthOf(model: Model): Health {
  const health = healths.get(model) ?? { failuresInARow: 0, pausedUntil: 0, loggedAt: -Infinity };
  healths.set(model, health);
  return health;
}

class TooSlow extends Error {}

/** Names the reason for an error that a search can do without. Any other error is thrown. */
export function reasonOf(error: unknown): Pick<Skip, 'why' | 'code'> {
  if (error instanceof TooSlow) return { why: 'slow' };
  if (error instanceof ModelError) return { why: 'failed', code: error.code };
  if (error instanceof NotNow) return { why: 'busy' };
  if (error instanceof OverBudget) return { why: 'over_budget' };
  throw error;
}

/** Rejects with `TooSlow` after `ms`, also if the work ignores its signal or is still in line for a slot. */
export async function within<T>(
  ms: number,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  outer?.throwIfAborted();
  const own = new AbortController();
  const aborted = new Promise<never>((_, reject) =>
    own.signal.addEventListener('abort', () => reject(own.signal.reason)),
  );
  const abort = (): void => own.abort(outer?.reason);
  const timer = setTimeout(() => own.abort(new TooSlow()), ms);
  outer?.addEventListener('abort', abort);
  try {
    return await Promise.race([aborted, work(own.signal)]);
  } finally {
    clearTimeout(timer);
    outer?.removeEventListener('abort', abort);
  }
}

/** Tells whether a search may call the model. After a pause one search may, while the pause starts anew for the others. */
function takeTurn(health: Health, now: Instant): boolean {
  if (now < health.pausedUntil) return false;
  pauseIfFailing(health, now);
  return true;
}

function pauseIfFailing(health: Health, now: Instant): void {
  const beyond = health.failuresInARow - FAILURES_TO_PAUSE;
  if (beyond >= 0) health.pausedUntil = now + Math.min(LONGEST_PAUSE, FIRST_PAUSE * 2 ** beyond);
}

function recordSkip({ engine }: Asker, health: Health, skip: Skip, counts: boolean): void {
  const now = engine.clock.now();
  if (counts && (skip.why === 'slow' || (skip.why === 'failed' && !OF_THE_TEXTS.includes(skip.code)))) {
    health.failuresInARow += 1;
    pauseIfFailing(health, now);
  }
  if (now < health.loggedAt + LOG_EVERY) return;
  health.loggedAt = now;
  const hint = skip.why === 'slow' ? 'Use a quicker model or server, or raise KITH_SEARCH_TIMEOUT_SECONDS.' : undefined;
  engine.log.warn({ ...skip, hint }, 'A search went on without a model');
}

/** Gives a purpose's models, or none if the choice no longer resolves. `skips` then has the reason. */
function chainOf({ engine, persona }: Asker, purpose: SearchPurpose, skips: Skip[] = []): Model[] {
  try {
    return engine.models.chain(purpose, modelChoicesOf(engine, persona));
  } catch (error) {
    skips.push({ purpose, ...reasonOf(error), tookMs: 0 });
    return [];
  }
}

/** Tells whether all of a purpose's models are paused, so that nothing need be read for them. It calls `onSkip` for each. */
export function skipIfPaused(asker: Asker, purpose: SearchPurpose, onSkip: (skip: Skip) => void): boolean {
  const chain = chainOf(asker, purpose);
  if (chain.some((model) => asker.engine.clock.now() >= healthOf(model).pausedUntil)) return false;
  for (const { id } of chain) onSkip({ purpose, model: id, why: 'paused', tookMs: 0 });
  return chain.length > 0;
}

/**
 * Calls a purpose's models for a search, all within one `searchTimeoutSeconds`. If none answers in that time, gives null and
 * calls `onSkip` for each model that was passed over.
 */
export async function callInTime<T>(
  asker: Asker,
  purpose: SearchPurpose,
  run: (attempt: Attempt) => Promise<T>,
  onSkip?: (skip: Skip) => void,
): Promise<T | null> {
  const { engine } = asker;
  const deadline = performance.now() + engine.config.searchTimeoutSeconds * SECOND;
  const skips: Skip[] = [];
  for (const model of chainOf(asker, purpose, skips)) {
    const [health, started] = [healthOf(model), performance.now()];
    if (!takeTurn(health, engine.clock.now())) {
      skips.push({ purpose, model: model.id, why: 'paused', tookMs: 0 });
      continue;
    }
    const { pausedUntil } = health;
    try {
      const { result } = await within(deadline - started, asker.signal, (signal) =>
        callModel({ ...asker, signal, choose: () => [model] }, purpose, run),
      );
      Object.assign(health, { failuresInARow: 0, pausedUntil: 0 });
      return result;
    } catch (error) {
      const skip = { purpose, model: model.id, ...reasonOf(error), tookMs: Math.round(performance.now() - started) };
      // Searches that were already waiting when a pause began do not make it longer.
      recordSkip(asker, health, skip, health.pausedUntil === pausedUntil);
      skips.push(skip);
      if (skip.why === 'slow') break;
    }
  }
  for (const skip of skips) onSkip?.(skip);
  return null;
}
