import type { LeftOut, Task } from '@kith/brain';
import type { Purpose, Sampling } from '@kith/contracts';
import {
  askStructured,
  type ChatMessage,
  estimateTokens,
  type Model,
  ModelError,
  type ModelLimits,
  type ModerationAdapter,
  promptSize,
} from '@kith/models';
import { type Asker, type Attempt, callModel, type Metered } from './call.ts';
import { samplingAttributes } from './span.ts';
import { modelChoicesOf } from './tiers.ts';

export type { Asker };

/** A model call as a trace records it. */
export interface Call extends Metered {
  prompt: ChatMessage[];
  note?: string;
  leftOut?: LeftOut | undefined;
  historyShown?: number;
}

/** Gives a model's context limits: those that its adapter has learned, or else its provider's setting. */
function limitsOf({ adapter, provider }: Model): ModelLimits {
  const known = adapter && 'limits' in adapter ? adapter.limits : undefined;
  return known ?? { contextTokens: provider?.contextTokens ?? Infinity, thinks: false };
}

/**
 * Gives the most tokens that a prompt may take of a model's context. Up to a quarter is kept for the answer, or half
 * for a reasoning model.
 */
function roomForPrompt(model: Model, maxTokens = Infinity): number {
  const { contextTokens, thinks } = limitsOf(model);
  if (contextTokens === Infinity) return Infinity;
  return contextTokens - (thinks ? contextTokens / 2 : Math.min(maxTokens, contextTokens / 4));
}

/** Gives the most tokens that a reply's prompt may take: the setting, or less for a model with a small context. */
export function promptBudget({ engine, persona }: Pick<Asker, 'engine' | 'persona'>): number {
  const [model] = engine.models.chain('conversation', modelChoicesOf(engine, persona));
  return Math.min(engine.config.promptTokens, model ? roomForPrompt(model) : Infinity);
}

/** Gives an upper bound on the characters of a reply's prompt, whatever its script. */
export const promptCharacters = ({ config }: Asker['engine']): number => 4 * config.promptTokens;

type Fitted = Pick<Call, 'prompt' | 'leftOut' | 'historyShown'>;

/** Shrinks the input until its prompt fits, as far as the task can. */
function fitted<Input>(task: Task<Input, unknown>, input: Input, maxTokens: number): Fitted {
  let [shown, prompt] = [input, task.prompt(input)];
  while (maxTokens < Infinity && promptSize(prompt) > maxTokens) {
    const smaller = task.shrink?.(shown);
    if (!smaller) break;
    [shown, prompt] = [smaller, task.prompt(smaller)];
  }
  const leftOut = task.leftOut?.(input, shown);
  const historyShown = task.historyShown?.(shown);
  return { prompt, ...(leftOut && { leftOut }), ...(historyShown !== undefined && { historyShown }) };
}

export const samplingOf = ({ engine, persona }: Asker, purpose: Purpose): Sampling => ({
  ...engine.config.sampling[purpose],
  ...(purpose === 'conversation' && persona.sampling),
});

function budgetOf<Input>({ engine }: Asker, task: Task<Input, unknown>, input: Input): number {
  if (task.purpose !== 'conversation') return Infinity;
  return engine.config.promptTokens + estimateTokens(task.onTopOfBudget?.(input) ?? '');
}

/** Gives the prompt that `ask` would send to the task's first model, and calls none. */
export function promptFor<Input>(asker: Asker, task: Task<Input, unknown>, input: Input): Fitted {
  const { engine, persona } = asker;
  const [model] = engine.models.chain(task.purpose, modelChoicesOf(engine, persona));
  const room = model ? roomForPrompt(model, samplingOf(asker, task.purpose).maxTokens ?? task.maxTokens) : Infinity;
  return fitted(task, input, Math.min(budgetOf(asker, task, input), room));
}

/** Puts a task to a moderation endpoint. That takes no instructions, so the trace shows the texts in place of a prompt. */
async function moderate<Input, Answer>(
  adapter: ModerationAdapter,
  { moderation, purpose }: Task<Input, Answer>,
  input: Input,
  { signal, onUsage }: Attempt,
): Promise<{ value: Answer; sent: Fitted }> {
  if (!moderation)
    throw new ModelError('model_bad_request', `${adapter.model} only moderates, so it cannot serve ${purpose}.`);
  const texts = moderation.texts(input);
  const { categories, usage } = await adapter.moderate({ texts, signal });
  onUsage(usage ?? { inputTokens: estimateTokens(texts.join('')), outputTokens: 0 });
  if (!Array.isArray(categories) || categories.some((category) => typeof category !== 'string'))
    throw new ModelError('model_invalid_output', `${adapter.model} did not answer with a list of categories.`);
  const prompt = texts.map((content): ChatMessage => ({ role: 'user', content }));
  return { value: moderation.answer(categories, input), sent: { prompt } };
}

async function answer<Input, Answer>(
  asker: Asker,
  task: Task<Input, Answer>,
  input: Input,
  budget: number,
  { model, signal, onUsage }: Attempt,
): Promise<{ value: Answer; sent: Fitted }> {
  const { purpose } = task;
  const sampling = samplingOf(asker, purpose);
  asker.engine.tracer?.current()?.set(samplingAttributes(sampling));
  const fittedTo = (most: number): Fitted =>
    fitted(task, input, Math.min(most, roomForPrompt(model, sampling.maxTokens ?? task.maxTokens)));
  let sent = fittedTo(budget);
  const { adapter } = model;
  if (!adapter) {
    if (!task.offline) throw new ModelError('model_not_found', `The offline model has no rules for ${purpose}.`);
    return { value: task.offline(input), sent };
  }
  if (!('generateObject' in adapter || 'generateText' in adapter))
    throw new ModelError('model_bad_request', `${adapter.model} writes no text, so it cannot serve ${purpose}.`);

  const clean = (value: Answer): Answer => task.clean?.(value, input) ?? value;
  const onIgnored = (name: string): void =>
    asker.engine.log.warn(
      { model: model.id, setting: `sampling.${purpose}.${name}` },
      'The model does not take this setting, so Kith leaves it out',
    );
  for (;;) {
    try {
      const question = { ...task, clean, messages: sent.prompt, sampling, signal, onIgnored };
      return { value: await askStructured(adapter, question, onUsage), sent };
    } catch (error) {
      if (!(error instanceof ModelError) || error.code !== 'model_context_too_long') throw error;
      const shorter = fittedTo(promptSize(sent.prompt) * 0.6);
      if (promptSize(shorter.prompt) >= promptSize(sent.prompt)) throw error;
      sent = shorter;
    }
  }
}

/** Puts a task to the persona's models. A prompt that is too long is trimmed and tried again. */
export async function ask<Input, Answer>(
  asker: Asker,
  task: Task<Input, Answer>,
  input: Input,
): Promise<{ value: Answer; call: Call }> {
  const budget = budgetOf(asker, task, input);
  const { result, metered } = await callModel(asker, task.purpose, (attempt) => {
    const { adapter } = attempt.model;
    return adapter && 'moderate' in adapter
      ? moderate(adapter, task, input, attempt)
      : answer(asker, task, input, budget, attempt);
  });
  const note =
    metered.model === 'offline' ? { note: 'The offline model is rule-based. No language model saw this prompt.' } : {};
  return { value: result.value, call: { ...metered, ...note, ...result.sent } };
}
