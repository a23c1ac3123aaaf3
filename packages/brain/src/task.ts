import type { Purpose } from '@kith/contracts';
import type { ChatMessage } from '@kith/models';
import type { z } from 'zod';
import type { LeftOut } from './reply/shrink.ts';

/** One thing that a persona asks a model. */
export interface Task<Input, Answer> {
  /** The schema's name in the request. */
  name: string;
  purpose: Purpose;
  schema: z.ZodType<Answer>;
  maxTokens: number;
  prompt(input: Input): ChatMessage[];
  /** The rules of the offline model, for the purposes that it serves. */
  offline?(input: Input): Answer;
  /** How a moderation endpoint does the task: the texts that it is shown, and the answer for the categories that it flags. */
  moderation?: { texts(input: Input): string[]; answer(categories: string[], input: Input): Answer };
  /** Takes plain prose as the answer. It gives undefined for a text that is no prose. */
  fromProse?(text: string): unknown;
  /** Tidies a valid answer. If it throws `model_invalid_output`, the model is asked again. */
  clean?(answer: Answer, input: Input): Answer;
  /** The part of the prompt that cannot shrink, and that must not push the rest out. */
  onTopOfBudget?(input: Input): string;
  /** A smaller input, for a model whose context is too short; null when nothing more can go. */
  shrink?(input: Input): Input | null;
  /** What shrinking took that someone should be told of. */
  leftOut?(given: Input, fitted: Input): LeftOut | undefined;
}
