import type { Purpose } from '@kith/contracts';
import type { ChatMessage } from '@kith/models';
import type { z } from 'zod';
import type { LeftOut } from './reply/shrink.ts';

/** A task is one kind of request to a model: its prompt, the schema of its answer, and how to shrink it. */
export interface Task<Input, Answer> {
  /** The request gives the schema this name. */
  name: string;
  purpose: Purpose;
  schema: z.ZodType<Answer>;
  maxTokens: number;
  prompt(input: Input): ChatMessage[];
  /** Answers by rules, without a model. Only the tasks that the offline model serves have it. */
  offline?(input: Input): Answer;
  /**
   * Lets a moderation endpoint do the task. `texts` is what it is shown, and `answer` reads the categories that it
   * flags.
   */
  moderation?: { texts(input: Input): string[]; answer(categories: string[], input: Input): Answer };
  /** Takes plain prose as the answer. It returns undefined for a text that is not prose. */
  fromProse?(text: string): unknown;
  /** Tidies a valid answer. If it throws `model_invalid_output`, the model is asked again. */
  clean?(answer: Answer, input: Input): Answer;
  /** Returns the part of the prompt that cannot shrink, and that must not push the rest out. */
  onTopOfBudget?(input: Input): string;
  /** Returns a smaller input for a model whose context is too short, or null when nothing more can go. */
  shrink?(input: Input): Input | null;
  /** Returns what shrinking removed that the user or the operator would miss, or undefined if there is nothing. */
  leftOut?(given: Input, fitted: Input): LeftOut | undefined;
  /** Returns how many lines of the chat's history are left after shrinking: a reply's newest, or a digest's oldest. */
  historyShown?(fitted: Input): number;
}
