import { Config, KithError } from '@kith/contracts';
import { PRESET, type Provider, providersOf } from '@kith/models';
import type { Dialog } from './dialog.ts';
import { askForKey, checkedKey } from './keys.ts';
import type { Present } from './present.ts';
import type { Source } from './source.ts';

export function hostedProviders({ config, env }: Present): Provider[] {
  return [...providersOf(config, env).values()].filter(({ preset }) => PRESET[preset].needsKey);
}

async function askForUrl(dialog: Dialog, name: string, variable: string): Promise<string> {
  const url = await dialog.text(`What is the address of ${name}?`, `Set ${variable} in the environment or in .env.`);
  if (Config.shape.modelUrl.safeParse(url).success) return url;
  throw new KithError('invalid_settings', `${variable} must be an http or https address without a password.`);
}

/**
 * Gathers a hosted provider's key and address. Values from the environment are saved too, so that any shell can start.
 */
export async function hostedSource(provider: Provider, { env }: Present, dialog: Dialog): Promise<Source> {
  const { name, preset, key, keySetting, lacksKey, url } = provider;
  const { keyVariable, urlVariable } = PRESET[preset];
  const source: Source = { name, entry: {}, variables: {} };
  // A provider under a name of its own has its key and address in the config file.
  if (name !== preset || !keyVariable) return source;

  const givenUrl = urlVariable && env[urlVariable]?.trim();
  if (urlVariable && (givenUrl || !url))
    source.variables[urlVariable] = givenUrl || (await askForUrl(dialog, name, urlVariable));
  if (lacksKey) source.variables[keyVariable] = await askForKey(dialog, name, keyVariable);
  else if (key && keySetting === keyVariable) source.variables[keyVariable] = checkedKey(key, keyVariable);
  return source;
}
