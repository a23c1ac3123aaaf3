import { z } from 'zod';
import type { StructuredAdapter, StructuredRequest, TextAdapter, TextRequest, Usage } from '../adapters.ts';
import { ModelError } from '../errors.ts';
import { withSchema } from '../structured/schema.ts';
import { estimateTokens, withoutReasoning } from '../text.ts';
import type { Connection } from './connection.ts';
import { failureInside } from './failures.ts';
import type { Preset } from './presets.ts';

const count = z.number().int().min(0).max(1e9);

const Completion = z.object({
  choices: z.array(
    z.object({
      finish_reason: z.string().nullish(),
      error: z.unknown().optional(),
      message: z
        .object({
          content: z
            .union([z.string(), z.array(z.object({ type: z.string(), text: z.string().optional() }))])
            .nullish(),
          refusal: z.string().nullish(),
        })
        .nullish(),
    }),
  ),
  usage: z
    .object({
      prompt_tokens: count,
      completion_tokens: count,
      total_tokens: count.nullish(),
      prompt_tokens_details: z.object({ cached_tokens: count.nullish() }).nullish(),
    })
    .nullish()
    .catch(null),
});

interface Completed {
  text: string;
  usage: Usage;
}

/** Only `content` is read, so reasoning that comes in a field of its own goes nowhere. */
function read(answer: object, request: TextRequest, { server }: Connection): Completed {
  const completion = Completion.safeParse(answer).data;
  const choice = completion?.choices[0];
  if (!choice) throw new ModelError('model_unavailable', `${server.origin} answered without a choice.`);
  if (choice.error || choice.finish_reason === 'error') throw failureInside(choice.error, server);

  const content = choice.message?.content ?? '';
  const text =
    typeof content === 'string' ? content : content.map((part) => (part.type === 'text' ? part.text : '')).join('');
  const counted = completion.usage;
  const usage: Usage = counted
    ? {
        inputTokens: counted.prompt_tokens,
        // xAI counts reasoning in the total only.
        outputTokens: Math.max(counted.completion_tokens, (counted.total_tokens ?? 0) - counted.prompt_tokens),
        cachedTokens: counted.prompt_tokens_details?.cached_tokens ?? 0,
      }
    : {
        inputTokens: estimateTokens(request.messages.map((message) => message.content).join('')),
        outputTokens: estimateTokens(text),
      };

  if (choice.message?.refusal || choice.finish_reason === 'content_filter' || choice.finish_reason === 'refusal') {
    throw new ModelError('model_refused', `${server.model} refused to answer.`, { usage });
  }
  if (choice.finish_reason === 'length') {
    throw new ModelError('model_truncated', `The answer of ${server.model} was cut off by the token limit.`, { usage });
  }
  return { text, usage };
}

const FORMATS = ['json_schema', 'json_object', 'prompt'] as const;

const isBadRequest = (error: unknown): error is ModelError =>
  error instanceof ModelError && error.code === 'model_bad_request';

/** Some servers answer a format that they lack with a 500. */
const refusesFormat = (error: unknown): boolean =>
  isBadRequest(error) ||
  (error instanceof ModelError && error.retryable && /response_format|json_schema|grammar/i.test(error.message));

/** Chat completions for one model. It remembers what that model turned out to accept. */
export function chatAdapter(connection: Connection, preset: Preset): TextAdapter & StructuredAdapter {
  const { model } = connection.server;
  const learned = { format: 0, schemaInPrompt: preset.schemaInPrompt, limitField: preset.tokenLimitField };

  async function complete(request: TextRequest, extra: object): Promise<Completed> {
    const send = (limitField: string): Promise<object> =>
      connection.request(
        'chat/completions',
        { model, messages: request.messages, [limitField]: request.maxTokens + preset.reasoningTokens, ...extra },
        request.signal,
      );
    const { limitField } = learned;
    const answer = await send(limitField).catch(async (error: unknown) => {
      if (!isBadRequest(error) || !error.message.includes(limitField)) throw error;
      const other = limitField === 'max_tokens' ? 'max_completion_tokens' : 'max_tokens';
      const second = await send(other);
      learned.limitField = other;
      return second;
    });
    return read(answer, request, connection);
  }

  function completeAs(format: (typeof FORMATS)[number], request: StructuredRequest): Promise<Completed> {
    const { name, schema } = request;
    const told = { ...request, messages: withSchema(request.messages, schema) };
    if (format === 'prompt') return complete(told, {});
    if (format === 'json_object') return complete(told, { response_format: { type: format } });
    return complete(learned.schemaInPrompt ? told : request, {
      response_format: { type: format, json_schema: { name, strict: true, schema } },
    });
  }

  return {
    model,
    async generateText(request) {
      const { text, usage } = await complete(request, {});
      return { text: withoutReasoning(text), usage };
    },
    async generateObject(request) {
      let firstRefusal: unknown;
      for (const [format, name] of [...FORMATS.entries()].slice(learned.format)) {
        try {
          const { text, usage } = await completeAs(name, request);
          learned.format = Math.max(learned.format, format);
          // A server that enforced the schema would not have let prose through.
          if (/^[^{]/.test(withoutReasoning(text))) learned.schemaInPrompt = true;
          return { output: text, usage };
        } catch (error) {
          if (!refusesFormat(error)) throw error;
          firstRefusal ??= error;
        }
      }
      throw firstRefusal;
    },
  };
}
