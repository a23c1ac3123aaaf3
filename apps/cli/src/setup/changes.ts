import { VARIABLE_OF } from '@kith/contracts';
import { CORE_PURPOSES } from '@kith/models';
import type { ConfigEdit } from './config-text.ts';
import type { Present } from './present.ts';
import type { Source } from './source.ts';

export interface Changes {
  /** These variables go into `.env`. Null unsets a variable. */
  variables: Record<string, string | null>;
  config: ConfigEdit[];
}

/**
 * Keeps the server at KITH_MODEL_URL as the provider `custom`, if the config file still names it. The variable itself
 * has to go, since it overrides every model.
 */
function keepCustom({ config }: Present, source: Source): Changes {
  const { modelUrl, modelKey, models, aliases, providers } = config;
  const { conversation: _, ...others } = models;
  const named = JSON.stringify([others, aliases]).includes('"custom/') || providers.custom;
  if (!modelUrl || !named || source.name === 'custom') return { variables: {}, config: [] };
  const url: ConfigEdit = [['providers', 'custom', 'url'], modelUrl];
  if (!modelKey) return { variables: {}, config: [url] };
  const key: ConfigEdit = [['providers', 'custom', 'key'], `\${${VARIABLE_OF.modelKey}}`];
  return { variables: { [VARIABLE_OF.modelKey]: modelKey }, config: [url, key] };
}

/** Returns the edits that make `id` the model, and that remove what would override it. */
export function changesFor(id: string, source: Source, present: Present): Changes {
  const entry = Object.entries(source.entry).map(
    ([field, value]): ConfigEdit => [['providers', source.name, field], String(value)],
  );
  const custom = keepCustom(present, source);
  return {
    variables: { ...custom.variables, ...source.variables, KITH_MODEL_URL: null, KITH_MODEL: id },
    config: [...entry, ...custom.config, [['modelUrl'], null], [['models', 'conversation'], null]],
  };
}

/** Lists the settings that go on sending some of a persona's work to another model. */
export const otherRoutes = ({ config }: Present): string[] =>
  CORE_PURPOSES.filter((purpose) => purpose !== 'conversation' && config.models[purpose]).map(
    (purpose) => `models.${purpose}`,
  );
