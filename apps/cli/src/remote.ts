import { KithClient } from '@kith/client';
import { KithError } from '@kith/contracts';
import { loadSettings, readKeptKey, urlOf } from '@kith/runtime';

/** A client for the Kith that this folder's settings describe. */
export function remote(url: string | undefined): KithClient {
  const { config, env } = loadSettings({});
  const apiKey = config.apiKey ?? readKeptKey(config.dataDir);
  if (!apiKey)
    throw new KithError(
      'invalid_settings',
      'There is no API key. Run `kith start` in this folder first, or set KITH_API_KEY.',
    );
  return new KithClient({ url: url ?? (env.KITH_URL || urlOf(config.host, config.port)), apiKey });
}
