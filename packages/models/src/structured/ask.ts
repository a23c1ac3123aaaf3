import type { Sampling } from '@kith/contracts';
import type {
  ChatMessage,
  StructuredAdapter,
  StructuredRequest,
  TextAdapter,
  TextRequest,
  Usage,
} from '../adapters.ts';
import { ModelError } from '../errors.ts';
import { withoutReasoning } from '../reasoning.ts';
import { interpret, type Reading, SchemaMismatch } from './interpret.ts';
import { jsonSchemaOf, withSchema } from './schema.ts';

export interface Question<T> extends Reading<T>, Pick<TextRequest, 'signal' | 'onIgnored'> {
  name: string;
  messages: ChatMessage[];
  maxTokens: number;
  /** A `maxTokens` in the operator's sampling settings replaces the one above, and a retry does not raise it. */
  sampling?: Sampling | undefined;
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

function corrected(
  request: StructuredRequest,
  output: unknown,
  fault: ModelError,
  sampling: Sampling,
): StructuredRequest | null {
  if (fault.code === 'model_truncated') {
    const maxTokens = sampling.maxTokens ?? request.maxTokens * 3;
    return { ...request, maxTokens, promptTokens: fault.usage?.inputTokens };
  }
  if (fault.code === 'model_empty') return request;
  if (fault.code !== 'model_invalid_output') return null;
  // The server kept the unusable answer to itself, so there is nothing to show the model.
  if (output === undefined) return request;
  const answered = typeof output === 'string' ? withoutReasoning(output) : JSON.stringify(output);
  // A small model copies from a schema that it is shown, so it sees one only if the shape was at fault.
  const shape = fault instanceof SchemaMismatch ? `that fits: ${JSON.stringify(request.schema)}` : 'of the same form.';
  const correction: ChatMessage[] = [
    { role: 'assistant', content: (answered || '{}').slice(0, 2000).toWellFormed() },
    {
      role: 'user',
      content: `${fault.message}\nAnswer again, with only a JSON object ${shape}`,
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
  const { name, messages, signal, onIgnored, sampling = {} } = question;
  const maxTokens = sampling.maxTokens ?? question.maxTokens;
  const schema = jsonSchemaOf(question.schema);
  let request: StructuredRequest = { ...sampling, name, messages, maxTokens, signal, onIgnored, schema };
  for (let attempt = 1; ; attempt++) {
    let output: unknown;
    try {
      const answer = await generate(adapter, request);
      onUsage(answer.usage ?? { inputTokens: 0, outputTokens: 0 });
      output = answer.output ?? null;
      return interpret(answer.output, question);
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      if (error.usage) onUsage(error.usage);
      const next = attempt === 1 ? corrected(request, output, error, sampling) : null;
      if (!next) throw error;
      request = next;
    }
  }
}
