import { KithError, type PresetName } from '@kith/contracts';
import type { FullAdapter } from './adapters.ts';
import { anthropicChat } from './anthropic/chat.ts';
import { chatAdapter } from './chat/adapter.ts';
import type { Endpoint } from './http/connection.ts';
import { type ProxySettings, proxySettingsOf } from './http/proxy.ts';
import { openAiChat } from './openai/chat.ts';
import { connectOpenAi } from './openai/connect.ts';
import { embeddingAdapter, imageAdapter } from './openai/media.ts';
import { isModerationModel, moderationAdapter } from './openai/moderation.ts';
import { rerankAdapter } from './openai/rerank.ts';
import { speechAdapter } from './openai/speech.ts';
import { transcriptionAdapter } from './openai/transcription.ts';
import { baseUrlOf, PRESET } from './presets.ts';

export interface AdapterOptions {
  model: string;
  /** The provider defaults to `compatible`, which is any server that speaks the OpenAI API. */
  provider?: PresetName | undefined;
  baseUrl?: string | undefined;
  apiKey?: string | undefined;
  headers?: Record<string, string> | undefined;
  timeoutSeconds?: number | undefined;
  /** The most tokens that a prompt and its answer may take together. */
  contextTokens?: number | undefined;
}

/**
 * Creates an adapter for one model of a provider, for whichever of text, structured output, embeddings, reranking,
 * images, vision, transcription, speech and moderation it offers.
 */
export function providerAdapter(
  options: AdapterOptions,
  keySetting = 'apiKey',
  proxy: ProxySettings = proxySettingsOf(process.env),
): FullAdapter {
  const { model, provider = 'compatible' } = options;
  const preset = PRESET[provider];
  const url = options.baseUrl ?? preset.url;
  if (!url || !URL.canParse(url)) throw new KithError('invalid_settings', `The model ${model} needs a valid baseUrl.`);
  const endpoint: Endpoint<string> = {
    model,
    url: baseUrlOf(provider, url),
    key: options.apiKey,
    keySetting,
    headers: options.headers ?? {},
    timeoutMs: (options.timeoutSeconds ?? 60) * 1000,
    proxy,
  };
  const openAi = connectOpenAi(endpoint);
  const send = preset.api === 'anthropic' ? anthropicChat(endpoint) : openAiChat(openAi, preset);
  return {
    ...chatAdapter(model, send, preset, options.contextTokens ?? preset.contextTokens),
    ...embeddingAdapter(openAi),
    ...rerankAdapter(openAi),
    ...imageAdapter(openAi),
    ...transcriptionAdapter(openAi),
    ...speechAdapter(openAi, url),
    ...(isModerationModel(model) && moderationAdapter(openAi)),
  };
}
