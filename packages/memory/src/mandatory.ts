import type { Instant } from '@kith/contracts';
import type { Scan } from '@kith/core';
import { mergeableRead, type Sql } from '@kith/store';
import { FACT_COLUMNS, type Fact, known, type Space } from './facts.ts';
import { LORE_ROWS, mayFire, scanTerms } from './lore-terms.ts';

const MAX_PINNED = 500;

/** Numbers the lists of facts, which one query returns together. */
const LIST = { pinned: 0, keyOnUser: 1, newestHere: 2, ownCore: 3, ownNewest: 4, lore: 5, ofWorld: 6 } as const;

const CURRENT = `superseded_by is null and ${known('$3::bigint')}`;

const pick = (list: number, where: string, order: string, limit = '$4::int'): string =>
  `(select *, ${list} as kind, ${list === LIST.pinned ? 'count(*) over ()' : '0'} as total from fact_index where ${where} and lore is null and ${CURRENT} order by ${order} limit ${limit})`;

const loreIn = (space: string): string =>
  `(select f.*, ${LIST.lore} as kind, k.rows as total from ${mayFire('fact_keys', 'fact_id', `space = ${space}`, '$5')} k,
     lateral (select * from fact_index where id = k.id and ${CURRENT} limit 1) f)`;

const OF_ANY_CHAT = [
  pick(LIST.ownCore, "space = $1 and origin = 'seed'", 'ordinal'),
  pick(LIST.ownNewest, "space = $1 and origin <> 'seed'", 'ordinal desc'),
  loreIn('$1'),
  loreIn('$2'),
];

const picksOf = (lists: string[]): string =>
  `select kind, total, ${FACT_COLUMNS} from (${[...lists, ...OF_ANY_CHAT].join(' union all ')}) i`;

const PICKS = mergeableRead(
  picksOf([
    pick(LIST.pinned, 'space in ($1, $2) and pinned', 'space = $1, ordinal', String(MAX_PINNED)),
    pick(LIST.keyOnUser, 'space = $2 and is_key', 'ordinal desc'),
    pick(LIST.newestHere, 'space = $2', 'ordinal desc'),
  ]),
);

/** Those who take part in a room's turn. */
export interface Talking {
  userIds: string[];
  personaId: string;
  /** Leaves out the facts that sleep made. */
  withoutSlept: boolean;
}

const READABLE = "not ($8::bool and origin = 'sleep')";

const forEachUser = (list: number, where: string): string =>
  `(select f.* from unnest($6::text[]) talking, lateral ${pick(list, `space = $2 and user_id = talking and ${where}`, 'ordinal desc')} f)`;

/** In a room, the pins of users who are not talking come last, and their other facts are left to the search. */
const ROOM_PICKS = picksOf([
  pick(
    LIST.pinned,
    `space in ($1, $2) and pinned and ${READABLE}`,
    'user_id is not null and user_id <> all($6::text[]), space = $1, ordinal',
    String(MAX_PINNED),
  ),
  forEachUser(LIST.keyOnUser, `is_key and ${READABLE}`),
  forEachUser(LIST.newestHere, READABLE),
  pick(
    LIST.ofWorld,
    `space = $2 and user_id is null and starts_with(space, 'room_') and coalesce(persona_id = $7, true) and ${READABLE}`,
    'ordinal desc',
  ),
]);

/** Has the users' facts take turns, so that one who has many does not crowd out the others. */
function userByUser<Row extends Fact>(facts: Row[]): Row[] {
  const counts = new Map<string | null, number>();
  const ranked = facts.map((fact) => {
    counts.set(fact.userId, (counts.get(fact.userId) ?? 0) + 1);
    return { fact, rank: counts.get(fact.userId) ?? 0 };
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ fact }) => fact);
}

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
 * persona's core and its newest. A room has a fifth list, of its world and of what this persona said there. The same
 * statement looks up lore, which is in none of those lists.
 */
export async function mandatoryFacts(
  sql: Sql,
  personaKey: Space,
  conversationId: Space | null,
  now: Instant,
  each: number,
  scan: Scan,
  talking?: Talking,
): Promise<InMind> {
  const values = [personaKey, conversationId, now, each, scanTerms(scan)];
  const picks = await (talking
    ? sql.query<Picked>(ROOM_PICKS, [...values, talking.userIds, talking.personaId, talking.withoutSlept])
    : sql.query<Picked>(PICKS, values));
  const oldestFirst = (list: number): Picked[] =>
    picks.filter(({ kind }) => kind === list).sort((a, b) => a.ordinal - b.ordinal);
  const newestFirst = (list: number): Picked[] => oldestFirst(list).reverse();
  const lists = [
    userByUser(newestFirst(LIST.keyOnUser)),
    userByUser(newestFirst(LIST.newestHere)),
    newestFirst(LIST.ofWorld),
    oldestFirst(LIST.ownCore),
    newestFirst(LIST.ownNewest),
  ];
  const byTurns = Array.from({ length: each }, (_, rank) => lists.flatMap((list) => list[rank] ?? [])).flat();
  const pinned = oldestFirst(LIST.pinned);
  const facts = [...new Map([...pinned, ...byTurns].map((fact) => [fact.id, fact])).values()];
  const lore = oldestFirst(LIST.lore);
  return { facts, pins: pinned[0]?.total ?? 0, lore, hasMoreLore: lore.some(({ total }) => total >= LORE_ROWS) };
}
