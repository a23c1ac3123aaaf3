import type { Memory } from '@kith/contracts';
import { topicsOfFacts } from '@kith/memory';
import type { Sql } from '@kith/store';

/** Adds each fact's topics and their aliases to an answer. A turn never needs them, so facts are read without. */
export async function withTopics<Shown extends Memory>(sql: Sql, memories: Shown[]): Promise<Shown[]> {
  const ids = memories.flatMap(({ id, kind }) => (kind === 'fact' ? id : []));
  const filed = new Map((ids.length > 0 ? await topicsOfFacts(sql, ids) : []).map((row) => [row.id, row]));
  return memories.map((memory) => ({ ...memory, ...filed.get(memory.id) }));
}

export async function oneWithTopics(sql: Sql, memory: Memory): Promise<Memory> {
  return (await withTopics(sql, [memory]))[0] ?? memory;
}
