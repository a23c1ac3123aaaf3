import { cleanJson, hasMoreValues } from '@kith/contracts';
import { z } from 'zod';
import { ModelError } from '../errors.ts';
import { withoutReasoning } from '../reasoning.ts';
import { parseExact, valuesIn } from './extract.ts';

/** How to read a model's answer. */
export interface Reading<T> {
  schema: z.ZodType<T>;
  /** Takes plain prose as the answer. It returns undefined for a text that is not prose. */
  fromProse?: ((text: string) => unknown) | undefined;
  /** Tidies a valid answer. If it throws `model_invalid_output`, the model is asked again. */
  clean?: ((answer: T) => T) | undefined;
}

/** This error means that an answer has the wrong shape, as opposed to unusable text in the right shape. */
export class SchemaMismatch extends ModelError {}

/** No answer that Kith asks for comes near this many characters, reasoning aside. */
const LONGEST_ANSWER = 200_000;
/** No answer that Kith asks for comes near this many JSON values. */
const MOST_VALUES = 5000;

function candidatesIn(output: string, fromProse: Reading<unknown>['fromProse']): unknown[] {
  const exact = parseExact(output).filter((value) => typeof value === 'object');
  const text = exact.length > 0 ? output.trim() : withoutReasoning(output);
  if (!text) throw new ModelError('model_empty', 'The model answered with nothing.');
  if (text.length > LONGEST_ANSWER)
    throw new ModelError('model_invalid_output', `The model's answer is longer than ${LONGEST_ANSWER} characters.`);
  return exact.length > 0 ? exact : [...valuesIn(text), fromProse?.(text)].filter((value) => value !== undefined);
}

/** Finds, validates and tidies the value in a model's output. */
export function interpret<T>(output: unknown, reading: Reading<T>): T {
  try {
    return read(output, reading);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new ModelError('model_invalid_output', "The model's answer is nested too deeply.");
  }
}

function read<T>(output: unknown, { schema, fromProse, clean = (answer) => answer }: Reading<T>): T {
  const values = typeof output === 'string' ? candidatesIn(output, fromProse) : [output];
  if (values.some((value) => hasMoreValues(value, MOST_VALUES)))
    throw new ModelError('model_invalid_output', `The model's answer holds more than ${MOST_VALUES} values.`);
  const results = values.map((value) => schema.safeParse(value));
  const valid = results.find((result) => result.success);
  if (valid) return clean(cleanJson(valid.data));
  const fault = results.at(-1)?.error;
  const why = fault ? z.prettifyError(fault).replace(/\s+/g, ' ').slice(0, 300) : 'it holds no complete JSON object';
  throw new SchemaMismatch('model_invalid_output', `The model's answer does not fit the schema: ${why}`);
}
