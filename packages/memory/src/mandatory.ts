import type { Instant } from '@kith/contracts';
import { mergeableRead, type Sql } from '@kith/store';
import { FACT_COLUMNS, type Fact, known, type Space } from './facts.ts';

const MAX_PINNED = 500;

/** Numbers the lists of facts, which one query returns together. */
const LIST = { pinned: 0, keyOnUser: 1, newestHere: 2, ownCore: 3, ownNewest: 4 } as const;

const pick = (list: number, where: string, order: string, limit = '$4::int'): string =>
  `(select *, ${list} as kind, ${list === LIST.pinned ? 'count(*) over ()' : '0'} as pins from fact_index where ${where} and superseded_by is null and ${known('$3::bigint')} order by ${order} limit ${limit})`;

const PICKS = mergeableRead(
  `select kind, pins, ${FACT_COLUMNS} from (${[
    pick(LIST.pinned, 'space in ($1, $2) and pinned', 'space = $1, ordinal', String(MAX_PINNED)),
    pick(LIST.keyOnUser, 'space = $2 and is_key', 'ordinal desc'),
    pick(LIST.newestHere, 'space = $2', 'ordinal desc'),
    pick(LIST.ownCore, "space = $1 and origin = 'seed'", 'ordinal'),
    pick(LIST.ownNewest, "space = $1 and origin <> 'seed'", 'ordinal desc'),
  ].join(' union all ')}) i`,
);

type Picked = Fact & { kind: number; pins: number; ordinal: number };

/**
 * Gives the facts that a persona has in mind whatever is said, most needed first. Every pinned fact comes first. Then
 * four lists take turns, with up to `each` facts each: the key facts on this user, the newest of this conversation, the
 * persona's core and its newest. `pins` counts all pinned facts, which may be more than are given.
 */
export async function mandatoryFacts(
  sql: Sql,
  personaKey: Space,
  conversationId: Space | null,
  now: Instant,
  each: number,
): Promise<{ facts: Fact[]; pins: number }> {
  const picks = await sql.query<Picked>(PICKS, [personaKey, conversationId, now, each]);
  const oldestFirst = (list: number): Picked[] =>
    picks.filter(({ kind }) => kind === list).sort((a, b) => a.ordinal - b.ordinal);
  const newestFirst = (list: number): Picked[] => oldestFirst(list).reverse();
  const lists = [
    newestFirst(LIST.keyOnUser),
    newestFirst(LIST.newestHere),
    oldestFirst(LIST.ownCore),
    newestFirst(LIST.ownNewest),
  ];
  const byTurns = Array.from({ length: each }, (_, rank) => lists.flatMap((list) => list[rank] ?? [])).flat();
  const pinned = oldestFirst(LIST.pinned);
  const facts = [...new Map([...pinned, ...byTurns].map((fact) => [fact.id, fact])).values()];
  return { facts, pins: pinned[0]?.pins ?? 0 };
}
