import { z } from 'zod';
import { connectAnthropic } from './anthropic/connect.ts';
import { ModelError } from './errors.ts';
import type { Endpoint } from './http/connection.ts';
import { connectOpenAi } from './openai/connect.ts';
import { baseUrlOf, PRESET } from './presets.ts';
import { addressOf, type Provider } from './providers.ts';

const Entries = z.array(z.object({ id: z.string() }));

// Ollama's list is null while it has no models, and some servers answer with the bare list.
const Listing = z.union([z.object({ data: Entries.nullable() }).transform(({ data }) => data ?? []), Entries]);

/** Anthropic lists at most this many models on a page. Its default is 20. */
const ANTHROPIC_PAGE = 1000;

/** Lists the names of a provider's models, as `provider/NAME` takes them. The call costs nothing. */
export async function listModels(provider: Provider): Promise<string[]> {
  const { name, preset, key, keySetting, headers = {}, proxy } = provider;
  const url = baseUrlOf(preset, addressOf(provider));
  const timeoutMs = provider.timeoutSeconds * 1000;
  const endpoint: Endpoint = { model: undefined, url, key, keySetting, headers, timeoutMs, proxy };
  const answer = await (PRESET[preset].api === 'anthropic'
    ? connectAnthropic(endpoint).call((client, options) => client.models.list({ limit: ANTHROPIC_PAGE }, options))
    : connectOpenAi(endpoint).call((client, options) => client.models.list(options)));
  const entries = Listing.safeParse(answer).data;
  if (!entries)
    throw new ModelError('model_invalid_output', `${name} did not answer with a list of models. Check its base URL.`);
  return entries.map(({ id }) => (preset === 'gemini' ? id.replace(/^models\//, '') : id));
}
