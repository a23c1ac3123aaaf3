import { cleanJson } from '@kith/contracts';
import { z } from 'zod';
import { ModelError } from '../errors.ts';
import { withoutReasoning } from '../text.ts';
import { looksLikeJson, parseExact, valuesIn } from './extract.ts';

/** How to read a model's answer. */
export interface Reading<T> {
  schema: z.ZodType<T>;
  /** Takes plain prose as the answer. */
  fromProse?: ((text: string) => unknown) | undefined;
  /** Tidies a valid answer. If it throws `model_invalid_output`, the model is asked again. */
  clean?: ((answer: T) => T) | undefined;
}

export function interpret<T>(output: unknown, { schema, fromProse, clean = (answer) => answer }: Reading<T>): T {
  let values = [output];
  if (typeof output === 'string') {
    values = parseExact(output).filter((value) => typeof value === 'object');
    if (values.length === 0) {
      const text = withoutReasoning(output);
      if (!text) throw new ModelError('model_empty', 'The model answered with nothing.');
      values = valuesIn(text);
      if (fromProse && !looksLikeJson(text)) values.push(fromProse(text));
    }
  }
  const results = values.map((value) => schema.safeParse(value));
  const valid = results.find((result) => result.success);
  if (valid) return clean(cleanJson(valid.data));
  const fault = results.at(-1)?.error;
  const why = fault ? z.prettifyError(fault).replace(/\s+/g, ' ').slice(0, 300) : 'it holds no complete JSON object';
  throw new ModelError('model_invalid_output', `The model's answer does not fit the schema: ${why}`);
}
