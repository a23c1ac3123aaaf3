import type { Instant } from '@kith/contracts';
import type { Scan } from '@kith/core';
import { mergeableRead, type Sql } from '@kith/store';
import { FACT_COLUMNS, type Fact, known, type Space } from './facts.ts';
import { LORE_ROWS, mayFire, scanTerms } from './lore-terms.ts';

const MAX_PINNED = 500;

/** Numbers the lists of facts, which one query returns together. */
const LIST = { pinned: 0, keyOnUser: 1, newestHere: 2, ownCore: 3, ownNewest: 4, lore: 5 } as const;

const CURRENT = `superseded_by is null and ${known('$3::bigint')}`;

const pick = (list: number, where: string, order: string, limit = '$4::int'): string =>
  `(select *, ${list} as kind, ${list === LIST.pinned ? 'count(*) over ()' : '0'} as total from fact_index where ${where} and lore is null and ${CURRENT} order by ${order} limit ${limit})`;

const loreIn = (space: string): string =>
  `(select f.*, ${LIST.lore} as kind, k.rows as total from ${mayFire('fact_keys', 'fact_id', `space = ${space}`, '$5')} k,
     lateral (select * from fact_index where id = k.id and ${CURRENT} limit 1) f)`;

const PICKS = mergeableRead(
  `select kind, total, ${FACT_COLUMNS} from (${[
    pick(LIST.pinned, 'space in ($1, $2) and pinned', 'space = $1, ordinal', String(MAX_PINNED)),
    pick(LIST.keyOnUser, 'space = $2 and is_key', 'ordinal desc'),
    pick(LIST.newestHere, 'space = $2', 'ordinal desc'),
    pick(LIST.ownCore, "space = $1 and origin = 'seed'", 'ordinal'),
    pick(LIST.ownNewest, "space = $1 and origin <> 'seed'", 'ordinal desc'),
    loreIn('$1'),
    loreIn('$2'),
  ].join(' union all ')}) i`,
);

type Picked = Fact & { kind: number; total: number; ordinal: number };

interface InMind {
  facts: Fact[];
  /** The number of all pinned facts, which may be more than are given. */
  pins: number;
  /** The entries that may fire on the latest messages, oldest first. They must not be shown unless they do. */
  lore: Fact[];
  /** So many entries may fire that some may be missing. */
  hasMoreLore: boolean;
}

/**
 * Gives the facts that a persona has in mind whatever is said, most needed first. Every pinned fact comes first. Then
 * four lists take turns, with up to `each` facts each: the key facts on this user, the newest of this conversation, the
 * persona's core and its newest. The same statement looks up lore, which is in none of those lists.
 */
export async function mandatoryFacts(
  sql: Sql,
  personaKey: Space,
  conversationId: Space | null,
  now: Instant,
  each: number,
  scan: Scan,
): Promise<InMind> {
  const picks = await sql.query<Picked>(PICKS, [personaKey, conversationId, now, each, scanTerms(scan)]);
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
  const lore = oldestFirst(LIST.lore);
  return { facts, pins: pinned[0]?.total ?? 0, lore, hasMoreLore: lore.some(({ total }) => total >= LORE_ROWS) };
}
