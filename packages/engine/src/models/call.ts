import { type Instant, MINUTE, type Purpose, type User } from '@kith/contracts';
import { utcDate } from '@kith/core';
import { type Model, ModelError, type Usage } from '@kith/models';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { checkBudgets, hasSpentOwn } from './budget.ts';
import { NotNow, withSlot } from './slots.ts';
import { modelSpanOf, usageAttributes } from './span.ts';
import { modelChoicesOf } from './tiers.ts';
import { NOTHING, type Tally, tallied } from './usage.ts';

/** On whose behalf a model is called. */
export interface Asker {
  engine: Engine;
  persona: store.ChatPersona;
  conversation?: store.ConversationRow | undefined;
  room?: store.Room | null;
  /** In a room, the user whom the call serves, and who pays for it. */
  user?: User;
  /** A user is waiting for the call, so it goes ahead of background work. */
  live?: boolean;
  /** An operator is trying the persona out, so the call is not the user's to pay for. */
  isPreview?: boolean;
  /** The call may bring a crisis to light, so like a `safety` call it is made even if a budget is spent. */
  isForSafety?: boolean;
  signal?: AbortSignal | undefined;
  /** Gives the models to try, in place of the purpose's chain. */
  choose?(chain: Model[]): Model[];
}

export interface Attempt {
  model: Model;
  signal: AbortSignal | undefined;
  onUsage(usage: Usage): void;
}

export interface Metered {
  model: string;
  tookMs: number;
  usage: Tally;
  /** The models of the chain that failed before this one answered. */
  failed: { model: string; code: string }[];
}

type Run<T> = (attempt: Attempt) => Promise<T>;

function logFailure({ engine, persona, conversation }: Asker, model: Model, { code, message }: ModelError): void {
  // A provider's own words can quote the prompt, so the log has only ours.
  const [hint] = message.split(/ ?https?:\S+ answered/);
  engine.log.warn(
    { personaId: persona.id, conversationId: conversation?.id, model: model.id, code, hint },
    'A model call failed',
  );
}

/** Reports a call's time and outcome to the metrics and in a span, and its failure to the log. */
async function measured<T>(
  asker: Asker,
  purpose: Purpose,
  model: Model,
  usageSoFar: () => Tally,
  call: () => Promise<T>,
): Promise<T> {
  const { tracer } = asker.engine;
  const started = performance.now();
  let outcome = 'ok';
  try {
    if (!tracer) return await call();
    return await tracer.span(modelSpanOf(asker, purpose, model), (span) =>
      call().finally(() => span.set(usageAttributes(usageSoFar()))),
    );
  } catch (error) {
    outcome = error instanceof ModelError ? error.code : 'aborted';
    if (error instanceof ModelError) logFailure(asker, model, error);
    throw error;
  } finally {
    const seconds = (performance.now() - started) / 1000;
    asker.engine.metrics?.modelCall({ model: model.id, purpose, outcome, seconds, usage: usageSoFar() });
  }
}

const isNeverStopped = (asker: Asker, purpose: Purpose): boolean => purpose === 'safety' || asker.isForSafety === true;

/** Records what a call cost, and raises the budget alerts that it brings. */
async function charge(asker: Asker, purpose: Purpose, model: Model, usage: Tally): Promise<void> {
  const { engine, persona } = asker;
  const conversation = asker.isPreview ? undefined : asker.conversation;
  // Nothing stops a `safety` call, so a user past their own budget could otherwise use up everyone's with those.
  const isShared = !isNeverStopped(asker, purpose) || !(await hasSpentOwn(asker));
  const who = {
    personaKey: isShared ? persona.key : null,
    personaId: persona.id,
    conversationId: conversation?.id ?? null,
    roomUserId: asker.room ? asker.user?.id : undefined,
  };
  const what = { purpose, model: model.id, variant: persona.groups?.variant ?? null };
  await store.appendUsage(engine.db, { ...who, ...what, day: utcDate(engine.clock.now()), ...usage });
  await checkBudgets(asker);
}

async function tryModel<T>(
  asker: Asker,
  purpose: Purpose,
  model: Model,
  run: Run<T>,
): Promise<{ result: T; usage: Tally }> {
  const { engine, live = false } = asker;
  const now = (): Instant => engine.clock.now();
  let usage = NOTHING;
  const usageSoFar = (): Tally => usage;
  const onUsage = (more: Usage): void => {
    usage = tallied(usage, more, model.price);
  };
  const call = async (signal: AbortSignal | undefined): Promise<T> => {
    // Budgets are checked after the wait for a slot, so that waiting calls do not all overshoot. A `safety` call is
    // never stopped.
    const over = model.adapter && !isNeverStopped(asker, purpose) && (await checkBudgets(asker));
    if (over) throw over;
    const attempt = (): Promise<T> => run({ model, signal, onUsage });
    try {
      return await model.breaker.run(now, () => measured(asker, purpose, model, usageSoFar, attempt));
    } finally {
      if (usage.calls > 0) await charge(asker, purpose, model, usage);
    }
  };
  const { name: provider = '', concurrency: limit } = model.provider ?? {};
  const check = (): void => model.breaker.check(now());
  const result = await (limit
    ? withSlot(engine, { provider, limit, live, signal: asker.signal, check }, call)
    : call(asker.signal));
  return { result, usage };
}

/**
 * Picks the error to throw when a whole chain has failed. A retryable one wins, so that the work waits for the first
 * model that may come back.
 */
function errorToThrow(errors: ModelError[], purpose: Purpose): ModelError {
  const [soonest] = errors
    .filter((error) => error.retryable)
    .sort((a, b) => (a.retryAfterMs ?? 0) - (b.retryAfterMs ?? 0));
  return soonest ?? errors[0] ?? new ModelError('model_not_found', `No model is set for ${purpose}.`);
}

/**
 * Calls each model of the purpose's chain until one answers. Every model call goes through here, which applies the
 * slots, budgets, breakers and metering.
 */
export async function callModel<T>(
  asker: Asker,
  purpose: Purpose,
  run: Run<T>,
): Promise<{ result: T; metered: Metered }> {
  const { clock, models } = asker.engine;
  // A turn checks for a pause by itself. This check stops the background work.
  if (!asker.live && purpose !== 'conversation' && (await store.isFleetPaused(asker.engine.db)))
    throw new NotNow(MINUTE / 2);
  const started = clock.now();
  const errors: ModelError[] = [];
  const failed: Metered['failed'] = [];
  const chain = models.chain(purpose, modelChoicesOf(asker.engine, asker.persona));
  for (const model of asker.choose?.(chain) ?? chain) {
    try {
      const { result, usage } = await tryModel(asker, purpose, model, run);
      return { result, metered: { model: model.id, tookMs: clock.now() - started, usage, failed } };
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      errors.push(error);
      failed.push({ model: model.id, code: error.code });
    }
  }
  throw errorToThrow(errors, purpose);
}

/**
 * Tells whether a purpose has a model. A choice that no longer resolves counts as one, so that its call fails with the
 * model's name.
 */
export function isOn({ engine, persona }: Pick<Asker, 'engine' | 'persona'>, purpose: Purpose): boolean {
  try {
    return engine.models.chain(purpose, modelChoicesOf(engine, persona)).length > 0;
  } catch {
    return true;
  }
}
