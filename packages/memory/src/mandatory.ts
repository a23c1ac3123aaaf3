import type { Instant } from '@kith/contracts';
import { mergeableRead, type Sql } from '@kith/store';
import { FACT_COLUMNS, type Fact, known, type Space } from './facts.ts';

const MAX_PINNED = 500;

const pick = (kind: number, where: string, order: string, limit = '$4::int'): string =>
  `(select *, ${kind} as kind from fact_index where ${where} and superseded_by is null and ${known('$3::bigint')} order by ${order} limit ${limit})`;

const PICKS = mergeableRead(
  `select kind, ${FACT_COLUMNS} from (${[
    pick(0, 'space in ($1, $2) and pinned', 'ordinal', String(MAX_PINNED)),
    pick(1, 'space = $2 and is_key', 'ordinal desc'),
    pick(2, 'space = $2', 'ordinal desc'),
    pick(3, "space = $1 and origin = 'seed'", 'ordinal'),
    pick(4, "space = $1 and origin <> 'seed'", 'ordinal desc'),
  ].join(' union all ')}) i`,
);

type Pick = Fact & { kind: number; ordinal: number };

/**
 * What a persona has in mind whatever is said, most needed first: every pinned fact, then by turns the key facts on this
 * user, the newest of this conversation, its own core and its own newest. Up to `each` of those four.
 */
export async function mandatoryFacts(
  sql: Sql,
  personaKey: Space,
  conversationId: Space | null,
  now: Instant,
  each: number,
): Promise<Fact[]> {
  const picks = await sql.query<Pick>(PICKS, [personaKey, conversationId, now, each]);
  const of = (kind: number, direction: number): Pick[] =>
    picks.filter((fact) => fact.kind === kind).sort((a, b) => direction * (a.ordinal - b.ordinal));
  const lists = [of(1, -1), of(2, -1), of(3, 1), of(4, -1)];
  const byTurns = Array.from({ length: each }, (_, rank) => lists.flatMap((list) => list[rank] ?? [])).flat();
  return [...new Map([...of(0, 1), ...byTurns].map((fact) => [fact.id, fact])).values()];
}
