import type { Page, VariantResult } from '@kith/contracts';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { rounded } from '../models/usage.ts';
import { requirePersona } from '../persona/lock.ts';

const UNUSED = { conversations: 0, replies: 0, up: 0, down: 0, tokens: 0, cost: 0 };

/** Lists a persona's variants by name, then those that it once had, and last what happened under none. */
export async function listVariantResults(engine: Engine, id: string): Promise<Page<VariantResult>> {
  const persona = await requirePersona(engine, id);
  const results = new Map<string | null, VariantResult>();
  for (const [name, { weight }] of Object.entries(persona.variants).sort(([a], [b]) => (a < b ? -1 : 1)))
    results.set(name, { name, weight, ...UNUSED });
  for (const { name, cost, ...counts } of await store.variantFigures(engine.db, persona))
    results.set(name, { name, weight: results.get(name)?.weight ?? null, ...counts, cost: rounded(cost) });
  return { data: [...results.values()], nextCursor: null };
}
