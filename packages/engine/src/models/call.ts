import type { Purpose } from '@kith/contracts';
import { type Model, ModelError, type Usage } from '@kith/models';
import type * as store from '@kith/store';
import type { Engine } from '../engine.ts';

/** On whose behalf a model is called. */
export interface Asker {
  engine: Engine;
  persona: Pick<store.PersonaRow, 'key' | 'id' | 'models'>;
  conversation?: Pick<store.ConversationRow, 'id' | 'userId'>;
  signal?: AbortSignal | undefined;
}

export interface Attempt {
  model: Model;
  signal: AbortSignal | undefined;
  onUsage(usage: Usage): void;
}

export interface Metered {
  model: string;
  tookMs: number;
  usage: Required<Usage>;
  /** The models that were tried first. */
  failed: { model: string; code: string }[];
}

function added(sum: Required<Usage>, usage: Usage): Required<Usage> {
  return {
    inputTokens: sum.inputTokens + usage.inputTokens,
    outputTokens: sum.outputTokens + usage.outputTokens,
    cachedTokens: sum.cachedTokens + (usage.cachedTokens ?? 0),
    images: sum.images + (usage.images ?? 0),
  };
}

async function tryModel<T>(
  { engine, signal }: Asker,
  model: Model,
  run: (attempt: Attempt) => Promise<T>,
): Promise<{ result: T; usage: Required<Usage> }> {
  const { clock, log } = engine;
  const refusal = model.breaker.refusal(clock.now());
  if (refusal) throw new ModelError(refusal.cause.code, refusal.cause.message, { retryAfterMs: refusal.waitMs });

  let usage: Required<Usage> = { inputTokens: 0, outputTokens: 0, cachedTokens: 0, images: 0 };
  const onUsage = (more: Usage): void => {
    usage = added(usage, more);
  };
  try {
    const result = await run({ model, signal, onUsage });
    model.breaker.answered();
    return { result, usage };
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    if (error.retryable) model.breaker.failed(error, clock.now());
    else model.breaker.answered();
    // A provider's own words can quote the prompt, so the log has only ours.
    log.warn(
      { model: model.id, code: error.code, hint: error.message.split(/ ?https?:\S+ answered/)[0] },
      'A model call failed',
    );
    throw error;
  }
}

/** If any model of the chain may come back, the work waits for the first that will. */
function verdict(errors: ModelError[], purpose: Purpose): ModelError {
  const [soonest] = errors
    .filter((error) => error.retryable)
    .sort((a, b) => (a.retryAfterMs ?? 0) - (b.retryAfterMs ?? 0));
  return soonest ?? errors[0] ?? new ModelError('model_not_found', `No model is set for ${purpose}.`);
}

/** The one way to a model: each of the purpose's chain in turn, behind its breaker, and metered. */
export async function callModel<T>(
  asker: Asker,
  purpose: Purpose,
  run: (attempt: Attempt) => Promise<T>,
): Promise<{ result: T; metered: Metered }> {
  const { clock, models } = asker.engine;
  const started = clock.now();
  const errors: ModelError[] = [];
  const failed: Metered['failed'] = [];
  for (const model of models.chain(purpose, asker.persona.models)) {
    try {
      const { result, usage } = await tryModel(asker, model, run);
      return { result, metered: { model: model.id, tookMs: clock.now() - started, usage, failed } };
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      errors.push(error);
      failed.push({ model: model.id, code: error.code });
    }
  }
  throw verdict(errors, purpose);
}
