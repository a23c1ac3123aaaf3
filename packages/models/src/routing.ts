import {
  type Budget,
  type Config,
  type FieldError,
  type ModelChoice,
  type ModelChoices,
  type Price,
  PURPOSES,
  type Purpose,
} from '@kith/contracts';
import { providerAdapter } from './adapter.ts';
import type { Adapter } from './adapters.ts';
import { Breaker } from './breaker.ts';
import { ModelError } from './errors.ts';
import { addressOf, CUSTOM, type Environment, type Provider, providersOf } from './providers.ts';

/** One model, as a process knows it. */
export interface Model {
  /** `provider/NAME`, or `offline`. */
  id: string;
  /** The adapter is null for the offline model, which answers by rules and makes no call. */
  adapter: Adapter | null;
  breaker: Breaker;
  provider?: Pick<Provider, 'name' | 'concurrency' | 'contextTokens'>;
  price?: Price | undefined;
}

export interface Models {
  /** Returns the models to try for a purpose, in order. An empty list means that the purpose is off. */
  chain(purpose: Purpose, own?: ModelChoices): Model[];
  /** Returns what is wrong with a persona's own choices. */
  faultsIn(choices: ModelChoices, budget: Budget | null): FieldError[];
}

export interface ConfiguredModels extends Models {
  /** Returns what is wrong with the settings. A process that never calls a model needs no keys. */
  problems(options: { needsKeys: boolean }): string[];
}

export const OFFLINE: Model = { id: 'offline', adapter: null, breaker: new Breaker() };

/** KITH_MODEL serves these purposes. The others are off until they are given a model. */
export const CORE_PURPOSES: readonly Purpose[] = ['initialization', 'schedule', 'conversation', 'memoryExtraction'];

const unknownModel = (message: string): ModelError => new ModelError('model_not_found', message);

function faultOf(check: () => unknown): string[] {
  try {
    check();
    return [];
  } catch (error) {
    if (error instanceof ModelError) return [error.message];
    throw error;
  }
}

export function configureModels(config: Config, env: Environment): ConfiguredModels {
  const providers = providersOf(config, env);
  const aliases = new Map(Object.entries(config.aliases));
  const prices = new Map(Object.entries(config.prices));
  const made = new Map<string, Model>([[OFFLINE.id, OFFLINE]]);
  const usual = config.modelUrl ? `${CUSTOM}/${config.model}` : config.model;

  function split(id: string): [Provider, string] {
    const [prefix = '', ...rest] = id.split('/');
    const provider = providers.get(prefix);
    if (provider && rest.join('/')) return [provider, rest.join('/')];
    const forms = [...providers.keys()].map((name) => `${name}/NAME`).join(', ');
    throw unknownModel(
      `${JSON.stringify(id)} names no model. Use offline, an alias, or one of ${forms}; or set KITH_MODEL_URL.`,
    );
  }

  function modelOf(id: string): Model {
    const known = made.get(id);
    if (known) return known;
    const [provider, name] = split(id);
    const { preset, key, headers, timeoutSeconds, contextTokens } = provider;
    const adapter = providerAdapter(
      {
        provider: preset,
        model: name,
        baseUrl: addressOf(provider),
        apiKey: key,
        headers,
        timeoutSeconds,
        contextTokens,
      },
      provider.keySetting,
      provider.proxy,
    );
    const model = { id, adapter, provider, breaker: new Breaker(), price: prices.get(id) ?? prices.get(name) };
    made.set(id, model);
    return model;
  }

  function expand(choice: ModelChoice, through: string[] = []): string[] {
    return [choice].flat().flatMap((name) => {
      if (through.includes(name)) throw unknownModel(`The alias ${name} leads back to itself.`);
      const target = aliases.get(name);
      return target ? expand(target, [...through, name]) : name === 'off' ? [] : [name];
    });
  }

  function resolve(purpose: Purpose, choice: ModelChoice): Model[] {
    const models = [...new Set(expand(choice))].map(modelOf);
    if (purpose === 'conversation' && models.length === 0) throw unknownModel('The conversation model cannot be off.');
    if (models.includes(OFFLINE) && !CORE_PURPOSES.includes(purpose))
      throw unknownModel(`The offline model has no rules for ${purpose}.`);
    return models;
  }

  /** Resolves a choice that is being saved or started with, and also refuses a moderation model outside `safety`. */
  function resolveStrictly(purpose: Purpose, choice: ModelChoice): Model[] {
    const models = resolve(purpose, choice);
    const misplaced = purpose !== 'safety' && models.find(({ adapter }) => adapter && 'moderate' in adapter);
    if (misplaced) throw unknownModel(`${misplaced.id} only moderates, so it can serve safety but not ${purpose}.`);
    return models;
  }

  const choiceFor = (purpose: Purpose): ModelChoice =>
    config.models[purpose] ?? (CORE_PURPOSES.includes(purpose) ? usual : 'off');

  function checkPrices(models: Model[], budget: Budget | null = null): void {
    const capped = (config.budgets.fleet.cost ?? (budget ?? config.budgets.persona).cost) !== undefined;
    const unpriced = models.find((model) => model !== OFFLINE && !model.price);
    if (capped && unpriced)
      throw unknownModel(`A budget by cost cannot hold ${unpriced.id} without its price. Add it under prices.`);
  }

  function checkKeys(models: Model[]): void {
    checkPrices(models);
    for (const { id } of models.filter((model) => model !== OFFLINE)) {
      const [{ lacksKey, keySetting, key }] = split(id);
      if (lacksKey) throw unknownModel(`${id} needs a key. Set ${keySetting}.`);
      if (key && !/^[\x21-\x7e]+$/.test(key))
        throw unknownModel(`${keySetting} must be printable ASCII without spaces.`);
    }
  }

  return {
    chain: (purpose, own) => resolve(purpose, own?.[purpose] ?? choiceFor(purpose)),
    faultsIn: (choices, budget) =>
      PURPOSES.flatMap((purpose) => {
        const faults =
          choices[purpose] || budget
            ? faultOf(() => checkPrices(resolveStrictly(purpose, choices[purpose] ?? choiceFor(purpose)), budget))
            : [];
        return faults.map((message) => ({ path: choices[purpose] ? `models.${purpose}` : 'budget', message }));
      }),
    problems({ needsKeys }) {
      const check = (setting: string, models: () => Model[]): string[] =>
        faultOf(() => (needsKeys ? checkKeys(models()) : models())).map((fault) => `${setting}: ${fault}`);
      const unnamed = config.modelUrl && config.model === 'offline';
      return [
        ...new Set([
          ...(unnamed ? ["KITH_MODEL: KITH_MODEL_URL is set, so this must be that server's name for the model."] : []),
          ...PURPOSES.flatMap((purpose) =>
            check(config.models[purpose] ? `models.${purpose}` : 'KITH_MODEL', () =>
              resolveStrictly(purpose, choiceFor(purpose)),
            ),
          ),
          ...[...aliases.keys()].flatMap((alias) => check(`aliases.${alias}`, () => expand(alias).map(modelOf))),
        ]),
      ];
    },
  };
}
