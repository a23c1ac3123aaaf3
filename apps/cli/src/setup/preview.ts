import type { Settings } from '@kith/runtime';
import type { Present } from './present.ts';
import type { Source } from './source.ts';

/** Returns the settings as they will be with a source, before any is written. */
export function settingsWith({ config, env }: Present, source: Source): Pick<Settings, 'config' | 'env'> {
  const { name, entry, server, variables } = source;
  const provider = { ...config.providers[name], ...entry, ...(entry.key && { key: server?.key }) };
  return {
    config: { ...config, modelUrl: undefined, providers: { ...config.providers, [name]: provider } },
    env: { ...env, ...variables },
  };
}
