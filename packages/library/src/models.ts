import type { Purpose } from '@kith/contracts';
import { type Adapter, Breaker, CORE_PURPOSES, type Model, type Models, OFFLINE } from '@kith/models';

/** An adapter for each purpose, or a list of them, each a fallback for the one before. */
export type ModelsByPurpose = Partial<Record<Purpose, Adapter | Adapter[]>>;

/** With no models at all, the rule-based offline model serves. Otherwise a purpose that is left out is off. */
export function modelsOf(given: ModelsByPurpose | undefined): Models {
  const chains = new Map(
    Object.entries(given ?? {}).map(([purpose, adapters]) => [
      purpose,
      [adapters ?? []].flat().map((adapter): Model => ({ id: adapter.model, adapter, breaker: new Breaker() })),
    ]),
  );
  return {
    chain: (purpose) => chains.get(purpose) ?? (!given && CORE_PURPOSES.includes(purpose) ? [OFFLINE] : []),
    faultsIn: () => [],
  };
}
