import { KithClient } from '@kith/client';
import { KithError } from '@kith/contracts';
import { loadSettings, readApiKey, type Settings, urlOf } from '@kith/runtime/process';

export function gatewayUrl(url: string | undefined, { config, env }: Settings): string {
  const address = url ?? (env.KITH_URL || urlOf(config.host, config.port));
  if (!URL.canParse(address) || !/^https?:\/\//i.test(address))
    throw new KithError(
      'invalid_settings',
      `${url ? '--url' : 'KITH_URL'} must be an http or https URL, such as http://localhost:4300.`,
    );
  return address;
}

/** Creates a client for the Kith that this folder's settings describe. */
export function remote(url: string | undefined, settings: Settings = loadSettings({ remote: true })): KithClient {
  const { config } = settings;
  const apiKey = config.apiKey ?? readApiKey(config.dataDir);
  if (!apiKey)
    throw new KithError(
      'invalid_settings',
      'There is no API key. Run `kith start` in this folder first, or set KITH_API_KEY.',
    );
  return new KithClient({ url: gatewayUrl(url, settings), apiKey });
}
