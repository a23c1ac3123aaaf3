// Describes a model call by OpenTelemetry's conventions for generative AI. Those for a prompt or an answer are left out.
import {
  type PresetName,
  type Purpose,
  type Sampling,
  type SpanAttributes,
  type SpanStart,
  serverAttributes,
} from '@kith/contracts';
import type { Model } from '@kith/models';
import type { Asker } from './call.ts';
import type { Tally } from './usage.ts';

/** The conventions name no operation for reranking or transcribing. Any purpose that is not listed is a `chat`. */
const OPERATIONS: Partial<Record<Purpose, { name: string; output?: string }>> = {
  embedding: { name: 'embeddings' },
  rerank: { name: 'rerank' },
  transcription: { name: 'transcription' },
  image: { name: 'generate_content', output: 'image' },
  speech: { name: 'generate_content', output: 'speech' },
  vision: { name: 'chat', output: 'text' },
};

/** The presets for which the conventions have another name than Kith. */
const PROVIDERS: Partial<Record<PresetName, string>> = { xai: 'x_ai', gemini: 'gcp.gemini', azure: 'azure.ai.openai' };

function providerNameOf({ provider }: Model): string {
  if (!provider) return 'kith';
  return provider.preset === 'compatible' ? provider.name : (PROVIDERS[provider.preset] ?? provider.preset);
}

function operationOf(purpose: Purpose, { adapter }: Model): { name: string; output?: string } {
  if (adapter && 'moderate' in adapter) return { name: 'moderation' };
  return OPERATIONS[purpose] ?? { name: 'chat', output: 'json' };
}

export function modelSpanOf({ persona, conversation }: Asker, purpose: Purpose, model: Model): SpanStart {
  const operation = operationOf(purpose, model);
  const name = model.adapter?.model ?? model.id;
  return {
    name: `${operation.name} ${name}`,
    kind: model.adapter ? 'client' : 'internal',
    attributes: {
      'gen_ai.operation.name': operation.name,
      'gen_ai.provider.name': providerNameOf(model),
      'gen_ai.request.model': name,
      'gen_ai.output.type': operation.output,
      'gen_ai.conversation.id': conversation?.id,
      ...(model.provider?.url && serverAttributes(model.provider.url)),
      'kith.persona.id': persona.id,
      'kith.model.purpose': purpose,
    },
  };
}

export const samplingAttributes = ({ temperature, topP, maxTokens }: Sampling): SpanAttributes => ({
  'gen_ai.request.temperature': temperature,
  'gen_ai.request.top_p': topP,
  'gen_ai.request.max_tokens': maxTokens,
});

/** A call that no server has answered has no usage. */
export function usageAttributes({ calls, inputTokens, cachedTokens, outputTokens }: Tally): SpanAttributes {
  if (calls === 0) return {};
  return {
    'gen_ai.usage.input_tokens': inputTokens,
    'gen_ai.usage.cache_read.input_tokens': cachedTokens,
    'gen_ai.usage.output_tokens': outputTokens,
  };
}
