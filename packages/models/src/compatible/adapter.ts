import { KithError, type PresetName } from '@kith/contracts';
import type { FullAdapter } from '../adapters.ts';
import { chatAdapter } from './chat.ts';
import { connect } from './connection.ts';
import { embeddingAdapter, imageAdapter } from './media.ts';
import { PRESET } from './presets.ts';

export interface AdapterOptions {
  model: string;
  /** `compatible`, if left out: any server that speaks the OpenAI API. */
  provider?: PresetName | undefined;
  baseUrl?: string | undefined;
  apiKey?: string | undefined;
  headers?: Record<string, string> | undefined;
  timeoutSeconds?: number | undefined;
}

/** One model behind the OpenAI API, for whichever of text, structured output, embeddings and images it offers. */
export function compatibleAdapter(options: AdapterOptions, keySetting = 'apiKey'): FullAdapter {
  const preset = PRESET[options.provider ?? 'compatible'];
  const url = options.baseUrl ?? preset.url;
  if (!url || !URL.canParse(url))
    throw new KithError('invalid_settings', `The model ${options.model} needs a valid baseUrl.`);
  const connection = connect({
    model: options.model,
    url,
    key: options.apiKey,
    keySetting,
    headers: options.headers ?? {},
    timeoutMs: (options.timeoutSeconds ?? 60) * 1000,
  });
  return { ...chatAdapter(connection, preset), ...embeddingAdapter(connection), ...imageAdapter(connection) };
}
