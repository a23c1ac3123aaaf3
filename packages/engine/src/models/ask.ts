import type { Task } from '@kith/brain';
import { type Adapter, askStructured, type ChatMessage, estimateTokens, ModelError, type Usage } from '@kith/models';
import { type Asker, type Attempt, callModel, type Metered } from './call.ts';

export type { Asker };

/** What a trace says of a call. */
export interface Call extends Metered {
  prompt: ChatMessage[];
  note?: string;
}

const sizeOf = (prompt: ChatMessage[]): number =>
  prompt.reduce((sum, { content }) => sum + estimateTokens(content) + 4, 0);

/** The most that a reply's prompt may take: the setting, or less for a model with a small context. */
export function promptBudget({ engine, persona }: Pick<Asker, 'engine' | 'persona'>): number {
  const context = engine.models.chain('conversation', persona.models)[0]?.provider?.contextTokens ?? Infinity;
  return Math.min(engine.config.promptTokens, 0.75 * context);
}

/** Shrinks the input until its prompt fits, as far as the task can. */
function fitted<Input>(task: Task<Input, unknown>, input: Input, maxTokens: number): ChatMessage[] {
  let prompt = task.prompt(input);
  for (let smaller: Input | null | undefined = input; maxTokens < Infinity && sizeOf(prompt) > maxTokens; ) {
    smaller = task.shrink?.(smaller);
    if (!smaller) break;
    prompt = task.prompt(smaller);
  }
  return prompt;
}

function generate<Input, Answer>(
  adapter: Adapter,
  task: Task<Input, Answer>,
  input: Input,
  messages: ChatMessage[],
  signal: AbortSignal | undefined,
  onUsage: (usage: Usage) => void,
): Promise<Answer> {
  const clean = (value: Answer): Answer => task.clean?.(value, input) ?? value;
  if ('generateObject' in adapter || 'generateText' in adapter)
    return askStructured(adapter, { ...task, clean, messages, signal }, onUsage);
  throw new ModelError('model_bad_request', `${adapter.model} writes no text, so it cannot serve ${task.purpose}.`);
}

async function answer<Input, Answer>(
  task: Task<Input, Answer>,
  input: Input,
  budget: number,
  { model, signal, onUsage }: Attempt,
): Promise<{ value: Answer; prompt: ChatMessage[] }> {
  const context = model.provider?.contextTokens ?? Infinity;
  let prompt = fitted(task, input, Math.min(budget, context - Math.min(task.maxTokens, context / 4)));
  if (!model.adapter) {
    if (!task.offline) throw new ModelError('model_not_found', `The offline model has no rules for ${task.purpose}.`);
    return { value: task.offline(input), prompt };
  }
  for (;;) {
    try {
      return { value: await generate(model.adapter, task, input, prompt, signal, onUsage), prompt };
    } catch (error) {
      if (!(error instanceof ModelError) || error.code !== 'model_context_too_long') throw error;
      const shorter = fitted(task, input, sizeOf(prompt) * 0.6);
      if (sizeOf(shorter) >= sizeOf(prompt)) throw error;
      prompt = shorter;
    }
  }
}

/** Puts a task to the persona's models. A prompt that is too long is trimmed and tried again. */
export async function ask<Input, Answer>(
  asker: Asker,
  task: Task<Input, Answer>,
  input: Input,
): Promise<{ value: Answer; call: Call }> {
  const onTop = estimateTokens(task.onTopOfBudget?.(input) ?? '');
  const budget = task.purpose === 'conversation' ? asker.engine.config.promptTokens + onTop : Infinity;
  const { result, metered } = await callModel(asker, task.purpose, (attempt) => answer(task, input, budget, attempt));
  const note =
    metered.model === 'offline' ? { note: 'The offline model is rule-based. No language model saw this prompt.' } : {};
  return { value: result.value, call: { ...metered, ...note, prompt: result.prompt } };
}
