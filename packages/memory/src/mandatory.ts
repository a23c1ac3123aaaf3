import type { Instant } from '@kith/contracts';
import type { Sql } from '@kith/store';
import { FACT, type Fact, known, type Space } from './facts.ts';

const MAX_PINNED = 500;

/**
 * What a persona has in mind whatever is said, most needed first: every pinned fact, then by turns the key facts on this
 * user, the newest of this conversation, its own core and its own newest. Up to `each` of those four.
 */
export function mandatoryFacts(
  sql: Sql,
  personaKey: Space,
  conversationId: Space | null,
  now: Instant,
  each: number,
): Promise<Fact[]> {
  const pick = (kind: number, where: string, order: string, limit: string): string =>
    `(select id, ${kind} as kind, row_number() over (order by ${order}) as rank from fact_index
      where ${where} and superseded_by is null and ${known('$3')} order by ${order} limit ${limit})`;
  const picks = [
    pick(0, 'space in ($1, $2) and pinned', 'ordinal', String(MAX_PINNED)),
    pick(1, 'space = $2 and is_key', 'ordinal desc', '$4'),
    pick(2, 'space = $2', 'ordinal desc', '$4'),
    pick(3, "space = $1 and origin = 'seed'", 'ordinal', '$4'),
    pick(4, "space = $1 and origin <> 'seed'", 'ordinal desc', '$4'),
  ];
  return sql.query(
    `${FACT} join (select id, min(least(kind, 1) * 10000 + rank * 10 + kind) as turn from (${picks.join(' union all ')}) picks group by id) picked
     using (id) order by turn`,
    [personaKey, conversationId, now, each],
  );
}
