import { type Config, PRESETS, type PresetName } from '@kith/contracts';
import { ModelError } from './errors.ts';
import { type ProxySettings, proxySettingsOf } from './http/proxy.ts';
import { PRESET } from './presets.ts';

export type Environment = Record<string, string | undefined>;

export interface Provider {
  name: string;
  preset: PresetName;
  url: string | undefined;
  key: string | undefined;
  keySetting: string;
  /**
   * This is true if the provider needs a key and has none. A hosted API at its own address needs one, though Azure's
   * may come in `headers`.
   */
  lacksKey: boolean;
  headers: Record<string, string> | undefined;
  concurrency: number | undefined;
  contextTokens: number | undefined;
  timeoutSeconds: number;
  proxy: ProxySettings;
}

/** This is the name of the provider that KITH_MODEL_URL and KITH_MODEL_KEY describe. */
export const CUSTOM = 'custom';

const isPreset = (name: string): name is PresetName => (PRESETS as readonly string[]).includes(name);

/** Config files gave these names to providers of their own before the presets existed. */
const LATER_PRESETS: readonly string[] = ['gemini', 'deepseek', 'azure'];

/** A provider with a later preset's name and its own `url` stays a plain server, which no variable's key is sent to. */
function presetOf(name: string, own: Config['providers'][string] | undefined): PresetName {
  if (own?.preset) return own.preset;
  return isPreset(name) && !(own?.url && LATER_PRESETS.includes(name)) ? name : 'compatible';
}

/** Returns every provider by name: the presets, the one at KITH_MODEL_URL, and those of the config file. */
export function providersOf(config: Config, env: Environment): Map<string, Provider> {
  const names = [
    ...PRESETS.filter((name) => name !== 'compatible'),
    ...(config.modelUrl ? [CUSTOM] : []),
    ...Object.keys(config.providers),
  ];
  return new Map(
    names.map((name) => {
      const own = Object.hasOwn(config.providers, name) ? config.providers[name] : undefined;
      const preset = presetOf(name, own);
      const usual = PRESET[preset];
      const custom = name === CUSTOM && config.modelUrl !== undefined;
      // A usual key variable belongs to the provider of that name, and is never sent to another.
      const variable = custom ? 'KITH_MODEL_KEY' : name === preset ? usual.keyVariable : undefined;
      const fromEnvironment = custom ? config.modelKey : variable && env[variable]?.trim();
      const key = fromEnvironment || own?.key;
      const urlVariable = name === preset ? usual.urlVariable : undefined;
      const url = (custom ? config.modelUrl : urlVariable && env[urlVariable]?.trim()) || own?.url || usual.url;
      const provider: Provider = {
        name,
        preset,
        url,
        key,
        keySetting: variable && (fromEnvironment || !own?.key) ? variable : `providers.${name}.key`,
        lacksKey: !key && usual.needsKey && (url === usual.url || (!usual.url && !own?.headers)),
        headers: own?.headers,
        concurrency: own?.concurrency,
        contextTokens: own?.contextTokens ?? usual.contextTokens,
        timeoutSeconds: own?.timeoutSeconds ?? config.modelTimeoutSeconds,
        proxy: proxySettingsOf(env),
      };
      return [name, provider];
    }),
  );
}

/** Returns a provider's URL. If it has no valid one, throws a `model_not_found` that names the setting to fix. */
export function addressOf({ name, preset, url }: Provider): string {
  if (url && /^https?:\/\//i.test(url) && URL.canParse(url)) return url;
  const variable = name === preset && PRESET[preset].urlVariable;
  const setting = variable || `providers.${name}.url`;
  throw new ModelError('model_not_found', `The provider ${name} has no valid address. Set ${setting} to its URL.`);
}
