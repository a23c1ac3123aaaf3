import { invalidRequest, PURPOSES, type Purpose } from '@kith/contracts';
import { type Adapter, Breaker, CORE_PURPOSES, type Model, ModelError, type Models, OFFLINE } from '@kith/models';
import { type ModelsByPurpose, SERVICE_PURPOSES } from './adapters.ts';

const SERVED = PURPOSES.filter((purpose) => !SERVICE_PURPOSES.some((other) => other === purpose));
const WRITING = ['generateObject', 'generateText'];
const METHODS: Partial<Record<Purpose, string[]>> = {
  embedding: ['embed'],
  rerank: ['rerank'],
  image: ['generateImage'],
  safety: [...WRITING, 'moderate'],
};

function methodsOf(adapter: unknown, names: string[]): [string, (request: unknown) => unknown][] {
  return names.flatMap((name) => {
    const method: unknown = Reflect.get(Object(adapter), name);
    return typeof method === 'function' ? [[name, (request: unknown) => method.call(adapter, request)] as const] : [];
  });
}

/** The engine falls back and reports only on `ModelError`, so whatever else an adapter throws becomes one. */
function asModelError(error: unknown, model: string): ModelError {
  if (error instanceof ModelError) return error;
  const message = `The adapter for ${model} threw: ${error instanceof Error ? error.message : String(error)}`;
  return Object.assign(new ModelError('model_bad_request', message), { cause: error });
}

function toModel(given: Adapter, purpose: Purpose): Model {
  const needed = METHODS[purpose] ?? WRITING;
  const methods = methodsOf(given, needed);
  if (methods.length === 0)
    throw invalidRequest([{ path: `models.${purpose}`, message: `Must be an adapter with ${needed.join(' or ')}` }]);
  const model = given.model || purpose;
  const guarded = methods.map(([name, method]) => [
    name,
    async (request: unknown): Promise<unknown> => {
      try {
        const answer = await method(request);
        if (typeof answer === 'object' && answer !== null) return answer;
      } catch (error) {
        throw asModelError(error, model);
      }
      throw new ModelError('model_invalid_output', `${name} of ${model} must resolve to an object.`);
    },
  ]);
  const limits = 'limits' in given ? given.limits : undefined;
  return { id: model, adapter: { model, limits, ...Object.fromEntries(guarded) }, breaker: new Breaker() };
}

const isAdapter = (given: ModelsByPurpose | Adapter): given is Adapter => methodsOf(given, WRITING).length > 0;

/**
 * Builds the engine's models from the caller's adapters. With no models at all, the rule-based offline model serves.
 * Otherwise a purpose that is left out is off.
 */
export function modelsOf(given: ModelsByPurpose | Adapter = {}): Models {
  const chosen = isAdapter(given) ? Object.fromEntries(CORE_PURPOSES.map((purpose) => [purpose, given])) : given;
  const chains = new Map<Purpose, Model[]>();
  for (const [name, adapters] of Object.entries(chosen)) {
    const purpose = SERVED.find((known) => known === name);
    if (!purpose) throw invalidRequest([{ path: `models.${name}`, message: `Must be one of ${SERVED.join(', ')}` }]);
    if (adapters)
      chains.set(
        purpose,
        [adapters].flat().map((adapter) => toModel(adapter, purpose)),
      );
  }
  return {
    chain: (purpose) => chains.get(purpose) ?? (chains.size === 0 && CORE_PURPOSES.includes(purpose) ? [OFFLINE] : []),
    faultsIn: () => [],
  };
}
