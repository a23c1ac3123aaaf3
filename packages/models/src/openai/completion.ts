import { z } from 'zod';
import type { Usage } from '../adapters.ts';
import type { ChatAnswer } from '../chat/call.ts';
import { ModelError } from '../errors.ts';
import { failureInside, type Server } from '../http/failures.ts';

const count = z.number().int().min(0).max(1e9);

const Counts = z.object({
  prompt_tokens: count,
  completion_tokens: count,
  total_tokens: count.nullish(),
  prompt_tokens_details: z.object({ cached_tokens: count.nullish(), cache_write_tokens: count.nullish() }).nullish(),
  completion_tokens_details: z.object({ reasoning_tokens: count.nullish() }).nullish(),
  /** DeepSeek's name for `cached_tokens`. */
  prompt_cache_hit_tokens: count.nullish(),
});
type Counts = z.output<typeof Counts>;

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
          reasoning: z.string().nullish().catch(null),
          reasoning_content: z.string().nullish().catch(null),
        })
        .nullish(),
    }),
  ),
  usage: Counts.nullish().catch(null),
});

function usageOf(counts: Counts): Usage {
  const { prompt_tokens: inputTokens, prompt_tokens_details: details } = counts;
  return {
    inputTokens,
    // xAI and Gemini count reasoning in the total only.
    outputTokens: Math.max(counts.completion_tokens, (counts.total_tokens ?? 0) - inputTokens),
    cachedTokens: counts.prompt_cache_hit_tokens ?? details?.cached_tokens ?? 0,
    cacheWriteTokens: details?.cache_write_tokens ?? 0,
  };
}

const countsReasoning = (counts: Counts): boolean =>
  Boolean(counts.completion_tokens_details?.reasoning_tokens) ||
  (counts.total_tokens ?? 0) > counts.prompt_tokens + counts.completion_tokens;

/** Reads a chat completion. Reasoning that comes in a field of its own is noticed, and its text goes nowhere. */
export function readCompletion(answer: object, server: Server): ChatAnswer {
  const completion = Completion.safeParse(answer).data;
  const choice = completion?.choices[0];
  if (!choice) throw new ModelError('model_unavailable', `${server.origin} answered without a choice.`);
  const { message, error } = choice;
  const finish = choice.finish_reason ?? '';
  // DeepSeek gives the second reason when it stops halfway for lack of capacity.
  if (error || finish === 'error' || finish === 'insufficient_system_resource')
    throw failureInside(error ?? finish, server);

  const content = message?.content ?? '';
  const parts = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
  const counts = completion.usage;
  const refused = message?.refusal || /^(content_filter|refusal)/.test(finish);
  return {
    text: parts.map((part) => (part.type === 'text' ? part.text : '')).join(''),
    ending: refused ? 'refused' : finish === 'length' ? 'cut' : 'done',
    reasoned:
      Boolean(message?.reasoning?.trim() || message?.reasoning_content?.trim()) ||
      parts.some(({ type }) => type === 'thinking') ||
      Boolean(counts && countsReasoning(counts)),
    usage: counts && usageOf(counts),
  };
}
