import {
  type Budget,
  CHAT_PURPOSES,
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
  provider?: Pick<Provider, 'name' | 'preset' | 'url' | 'concurrency' | 'contextTokens'>;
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

/** Says why a variant or a tier cannot choose a purpose's model, or gives null if it can. */
export function whyNotPerChat(purpose: Purpose): string | null {
  if (CHAT_PURPOSES.includes(purpose)) return null;
  return purpose === 'embedding'
    ? "A search needs the model that made the persona's vectors, so a variant or a tier cannot choose it."
    : "This model works for all of a persona's users at once, so a variant or a tier cannot choose it.";
}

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

  const tiers = Object.entries(config.tiers);

  /** Tells whether a budget by cost holds the fleet, or a persona with this budget of its own. */
  const isCapped = (budget: Budget | null = null): boolean =>
    (config.budgets.fleet.cost ?? (budget ?? config.budgets.persona).cost) !== undefined;

  /** Tells whether a tier's budget by cost holds the model that the config, a persona or a variant has for a purpose. */
  const isCappedByTier = (purpose: Purpose): boolean =>
    (purpose === 'embedding' || CHAT_PURPOSES.includes(purpose)) &&
    tiers.some(([, { budget, models }]) => budget.cost !== undefined && !models[purpose]);

  function checkPrices(models: Model[], capped: boolean): void {
    const unpriced = models.find((model) => model !== OFFLINE && !model.price);
    if (capped && unpriced)
      throw unknownModel(`A budget by cost cannot hold ${unpriced.id} without its price. Add it under prices.`);
  }

  function resolveForTier(purpose: Purpose, choice: ModelChoice): Model[] {
    const why = whyNotPerChat(purpose);
    if (why) throw unknownModel(why);
    return resolveStrictly(purpose, choice);
  }

  /** Checks a persona's model for a purpose. */
  function checkOwn(purpose: Purpose, choice: ModelChoice, budget: Budget | null): void {
    checkPrices(resolveStrictly(purpose, choice), isCapped(budget) || isCappedByTier(purpose));
  }

  /** A persona's own budget also holds the models that tiers put in place of its own. */
  function tierFaultsUnder(budget: Budget | null): FieldError[] {
    const choices = budget ? tiers.flatMap(([, { models }]) => Object.values(models)) : [];
    return choices
      .flatMap((choice) => faultOf(() => checkPrices(expand(choice).map(modelOf), isCapped(budget))))
      .map((message) => ({ path: 'budget', message }));
  }

  function checkKeys(models: Model[], capped: boolean): void {
    checkPrices(models, capped);
    for (const { id } of models.filter((model) => model !== OFFLINE)) {
      const [{ lacksKey, keySetting, key }] = split(id);
      if (lacksKey) throw unknownModel(`${id} needs a key. Set ${keySetting}.`);
      if (key && !/^[\x21-\x7e]+$/.test(key))
        throw unknownModel(`${keySetting} must be printable ASCII without spaces.`);
    }
  }

  return {
    chain: (purpose, own) => resolve(purpose, own?.[purpose] ?? choiceFor(purpose)),
    faultsIn: (choices, budget) => [
      ...PURPOSES.flatMap((purpose) => {
        const faults =
          choices[purpose] || budget
            ? faultOf(() => checkOwn(purpose, choices[purpose] ?? choiceFor(purpose), budget))
            : [];
        return faults.map((message) => ({ path: choices[purpose] ? `models.${purpose}` : 'budget', message }));
      }),
      ...tierFaultsUnder(budget),
    ],
    problems({ needsKeys }) {
      const check = (setting: string, models: () => Model[], cappedByTier = false): string[] =>
        faultOf(() => (needsKeys ? checkKeys(models(), cappedByTier || isCapped()) : models())).map(
          (fault) => `${setting}: ${fault}`,
        );
      const unnamed = config.modelUrl && config.model === 'offline';
      return [
        ...new Set([
          ...(unnamed ? ["KITH_MODEL: KITH_MODEL_URL is set, so this must be that server's name for the model."] : []),
          ...PURPOSES.flatMap((purpose) =>
            check(
              config.models[purpose] ? `models.${purpose}` : 'KITH_MODEL',
              () => resolveStrictly(purpose, choiceFor(purpose)),
              isCappedByTier(purpose),
            ),
          ),
          ...tiers.flatMap(([name, { models, budget }]) =>
            PURPOSES.flatMap((purpose) => {
              const choice = models[purpose];
              const setting = `tiers.${name}.models.${purpose}`;
              return choice ? check(setting, () => resolveForTier(purpose, choice), budget.cost !== undefined) : [];
            }),
          ),
          ...[...aliases.keys()].flatMap((alias) => check(`aliases.${alias}`, () => expand(alias).map(modelOf))),
        ]),
      ];
    },
  };
}
