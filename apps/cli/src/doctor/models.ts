import { SAMPLES } from '@kith/brain';
import { PURPOSES, type Purpose } from '@kith/contracts';
import { type FullAdapter, type Model, providersOf } from '@kith/models';
import type { Settings } from '@kith/runtime';
import { KITH } from '../command.ts';
import { MAX_TIMEOUT_SECONDS } from '../trial/limits.ts';
import { splitId } from '../trial/trial.ts';
import { checkContext } from './context.ts';
import { type Finding, passed, verdictOf } from './finding.ts';
import { checkMediaModel } from './media.ts';
import { judgeSchemas, trySchemas } from './schemas.ts';
import { checkSearchModel } from './search.ts';
import { judgeSpeed } from './speed.ts';

/** A call gets this many times its timeout, so that the doctor can say how long it needs. */
const TIMEOUT_FACTOR = 10;

/** Maps each model to the purposes that it serves. A model that only an alias names is tried on replies. */
function purposesByModel({ config, models }: Settings): Map<Model, Purpose[]> {
  const served = new Map<Model, Purpose[]>();
  const choices = [{}, ...Object.values(config.tiers).map((tier) => tier.models)];
  for (const purpose of PURPOSES)
    for (const model of new Set(choices.flatMap((own) => models.chain(purpose, own))))
      served.set(model, [...(served.get(model) ?? []), purpose]);
  for (const alias of Object.keys(config.aliases))
    for (const model of models.chain('schedule', { schedule: alias }))
      if (!served.has(model)) served.set(model, ['conversation']);
  return served;
}

async function timed(call: () => Promise<unknown>): Promise<string> {
  const started = performance.now();
  await call();
  return `answers in ${Math.round(performance.now() - started)} ms`;
}

function withPriceNote(finding: Finding, { price }: Model): Finding {
  if (price || !finding.ok) return finding;
  return { ...finding, detail: `${finding.detail}. It has no entry under prices, so its cost counts as 0` };
}

async function* checkModel({ config, env }: Settings, model: Model, purposes: Purpose[]): AsyncGenerator<Finding> {
  const { id, adapter } = model;
  const name = `model ${id}`;
  const provider = providersOf(config, env).get(splitId(id).provider);
  if (!adapter || !provider) {
    yield { name, ...passed(`is rule-based. For real replies, run: ${KITH} setup`) };
    return;
  }
  if ('moderate' in adapter) {
    yield withPriceNote({ name, ...(await verdictOf(timed(() => adapter.moderate({ texts: ['hello'] })))) }, model);
    return;
  }
  const full = adapter as FullAdapter;
  for (const purpose of purposes.filter((each) => each === 'embedding' || each === 'rerank'))
    yield withPriceNote({ name, ...(await checkSearchModel(full, purpose, config)) }, model);
  if (purposes.includes('image')) {
    const drawn = timed(() => full.generateImage({ prompt: 'A plain grey circle' }));
    yield withPriceNote({ name, ...(await verdictOf(drawn)) }, model);
  }
  for await (const verdict of checkMediaModel(full, purposes)) yield withPriceNote({ name, ...verdict }, model);

  const samples = SAMPLES.filter(({ task }) => purposes.includes(task.purpose));
  if (samples.length === 0) return;
  const trialTimeoutSeconds = Math.min(MAX_TIMEOUT_SECONDS, TIMEOUT_FACTOR * provider.timeoutSeconds);
  const trials = await trySchemas({ id, config, env, trialTimeoutSeconds }, samples);
  yield withPriceNote({ name, ...judgeSchemas(trials, samples.length) }, model);

  // The context comes after the trials, since a server states it only for a model that is loaded.
  const context = await checkContext(provider, splitId(id).name, config);
  if (context) yield { name: `context ${id}`, ...context };
  const speed = judgeSpeed(trials, provider);
  if (speed) yield { name: `speed ${id}`, ...speed };
}

export async function* checkModels(settings: Settings): AsyncGenerator<Finding> {
  for (const [model, purposes] of purposesByModel(settings)) yield* checkModel(settings, model, purposes);
}
