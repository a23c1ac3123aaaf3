import { z } from 'zod';
import { connect } from './compatible/connection.ts';
import { ModelError } from './errors.ts';
import type { Provider } from './providers.ts';

// Ollama's list is null while it has no models.
const Listing = z.object({ data: z.array(z.object({ id: z.string() })).nullable() });

/** The names of a provider's models, as `provider/NAME` takes them. The call costs nothing. */
export async function listModels(provider: Provider): Promise<string[]> {
  const { name, url, key, keySetting, headers = {}, timeoutSeconds } = provider;
  if (!url || !URL.canParse(url))
    throw new ModelError('model_not_found', `${name} has no valid address. Set providers.${name}.url.`);
  const connection = connect({ model: name, url, key, keySetting, headers, timeoutMs: timeoutSeconds * 1000 });
  const listing = Listing.safeParse(await connection.request('models', null, undefined)).data;
  if (!listing) throw new ModelError('model_invalid_output', `${name} did not answer with a list of models.`);
  return (listing.data ?? []).map(({ id }) => (provider.preset === 'gemini' ? id.replace(/^models\//, '') : id));
}
