import { cleanJson } from '@kith/contracts';
import { z } from 'zod';
import type { ChatMessage, StructuredAdapter, StructuredRequest, TextAdapter, Usage } from '../adapters.ts';
import { ModelError } from '../errors.ts';
import { withoutReasoning } from '../text.ts';
import { looksLikeJson, parseExact, valuesIn } from './extract.ts';
import { jsonSchemaOf, withSchema } from './schema.ts';

export interface Question<T> {
  name: string;
  schema: z.ZodType<T>;
  messages: ChatMessage[];
  maxTokens: number;
  /** Takes plain prose as the answer. */
  fromProse?: ((text: string) => unknown) | undefined;
  signal?: AbortSignal | undefined;
}

function interpret<T>(output: unknown, { schema, fromProse }: Question<T>): T {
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
  if (valid) return cleanJson(valid.data);
  const fault = results.at(-1)?.error;
  const why = fault ? z.prettifyError(fault).replace(/\s+/g, ' ').slice(0, 300) : 'it holds no complete JSON object';
  throw new ModelError('model_invalid_output', `The model's answer does not fit the schema: ${why}`);
}

async function generate(
  adapter: StructuredAdapter | TextAdapter,
  request: StructuredRequest,
): Promise<{ output: unknown; usage?: Usage | undefined }> {
  if ('generateObject' in adapter) return adapter.generateObject(request);
  const { text, usage } = await adapter.generateText({
    ...request,
    messages: withSchema(request.messages, request.schema),
  });
  return { output: text, usage };
}

function corrected(request: StructuredRequest, output: unknown, fault: ModelError): StructuredRequest | null {
  if (fault.code === 'model_truncated') return { ...request, maxTokens: request.maxTokens * 3 };
  if (fault.code === 'model_empty') return request;
  if (fault.code !== 'model_invalid_output') return null;
  const answered = typeof output === 'string' ? withoutReasoning(output) : JSON.stringify(output);
  const correction: ChatMessage[] = [
    { role: 'assistant', content: (answered || '{}').slice(0, 2000).toWellFormed() },
    {
      role: 'user',
      content: `${fault.message}\nAnswer again, with only a JSON object that fits: ${JSON.stringify(request.schema)}`,
    },
  ];
  return { ...request, messages: [...request.messages, ...correction] };
}

/** Gets a valid value from a model: extraction, repair and validation, then one corrective retry. */
export async function askStructured<T>(
  adapter: StructuredAdapter | TextAdapter,
  question: Question<T>,
  onUsage: (usage: Usage) => void,
): Promise<T> {
  const { name, messages, maxTokens, signal } = question;
  let request: StructuredRequest = { name, messages, maxTokens, signal, schema: jsonSchemaOf(question.schema) };
  for (let attempt = 1; ; attempt++) {
    let output: unknown;
    try {
      const answer = await generate(adapter, request);
      onUsage(answer.usage ?? { inputTokens: 0, outputTokens: 0 });
      output = answer.output;
      return interpret(output, question);
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      if (error.usage) onUsage(error.usage);
      const next = attempt === 1 ? corrected(request, output, error) : null;
      if (!next) throw error;
      request = next;
    }
  }
}
