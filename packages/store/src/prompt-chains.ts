// A chat's prompts mostly begin as the one before did, so their traces share that start. It is stored as a chain of
// parts, to which each draft adds what is new. A trace names a part, and its prompt begins with the chain up to there.
// So every trace that names a part has all the text before it, and a trigger deletes a part once no trace needs it.
import { createHash, randomUUID } from 'node:crypto';
import type { Sql } from './database/database.ts';
import { mergeableRead, mergeableWrite } from './database/mergeable.ts';

/** The lists that grow from turn to turn, such as the prompt's messages, by their names in a trace entry's data. */
export type Lists = Record<string, unknown[]>;

/** How many items of each list are meant. */
export type Sizes = Record<string, number>;

/** The newest part of a seat's chain. `sizes` and `digest` are those of all the parts together. */
export interface PromptEnd {
  chain: string;
  part: number;
  sizes: Sizes;
  digest: string;
}

function mapLists(sizes: Sizes, pick: (name: string, size: number) => unknown[]): Lists {
  return Object.fromEntries(Object.entries(sizes).map(([name, size]) => [name, pick(name, size)]));
}

const startOf = (lists: Lists, sizes: Sizes): Lists =>
  mapLists(sizes, (name, size) => lists[name]?.slice(0, size) ?? []);

/** Gives what is left of the lists after their start. */
export const restOf = (lists: Lists, sizes: Sizes): Lists =>
  mapLists(sizes, (name, size) => lists[name]?.slice(size) ?? []);

const digestOf = (lists: Lists): string => createHash('sha256').update(JSON.stringify(lists)).digest('base64');

export const beginsWith = (lists: Lists, { sizes, digest }: PromptEnd): boolean =>
  digestOf(startOf(lists, sizes)) === digest;

/** Joins parts into whole lists. */
export function joined(parts: Lists[]): Lists {
  const names = Object.keys(parts[0] ?? {});
  return Object.fromEntries(names.map((name) => [name, parts.flatMap((part) => part[name] ?? [])]));
}

const LOCK_END = mergeableRead(
  'select chain, part, sizes, digest from prompt_ends where seat_id = $1 for update skip locked',
);

/** Gives the end of a seat's chain, and keeps its parts from being deleted. Gives none while traces are being deleted. */
export async function lockPromptEnd(sql: Sql, seatId: string): Promise<PromptEnd | undefined> {
  return (await sql.query<PromptEnd>(LOCK_END, [seatId]))[0];
}

/** A part that is yet to be stored. */
export interface NewPart {
  end: PromptEnd;
  content: Lists;
}

/** Makes the part that takes a chain to this start of the lists. If they do not go on from `before`, it begins a new chain. */
export function nextPart(lists: Lists, sizes: Sizes, before: PromptEnd | undefined): NewPart {
  const start = startOf(lists, sizes);
  const whole = { sizes, digest: digestOf(start) };
  return before && beginsWith(start, before)
    ? { end: { ...whole, chain: before.chain, part: before.part + 1 }, content: restOf(start, before.sizes) }
    : { end: { ...whole, chain: randomUUID(), part: 1 }, content: start };
}

const ADD = mergeableWrite(
  { key: 1 },
  `with ended as (
    insert into prompt_ends (seat_id, chain, part, sizes, digest) select $1, $3::uuid, $4::int, $5::json, $6 from given
    on conflict (seat_id) do update
      set (chain, part, sizes, digest) = (excluded.chain, excluded.part, excluded.sizes, excluded.digest)),
  added as (insert into prompt_parts (chain, part, turn_id, content) select $3::uuid, $4::int, $2, $7 from given)
  insert into traces (turn_id, chain, part, entries) select $2, $3::uuid, $4::int, $8 from given`,
);

/** Stores a part together with the trace row that names it. */
export async function addPart(
  sql: Sql,
  { seatId, turnId }: { seatId: string; turnId: string },
  { end, content }: NewPart,
  entries: string,
): Promise<void> {
  const { chain, part, sizes, digest } = end;
  await sql.query(ADD, [seatId, turnId, chain, part, JSON.stringify(sizes), digest, JSON.stringify(content), entries]);
}

/** The SQL for the parts with which the prompt of the trace row `t` begins. */
export const PARTS_OF_TRACE = 'prompt_parts where chain = t.chain and part <= t.part';
