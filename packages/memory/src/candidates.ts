// Reads what a search by words needs of each space: the postings in its index, and a scan of the texts that are newer.
import { mergeableRead, type Sql } from '@kith/store';
import { aliasesNamed } from './aliases.ts';
import { DATE_TERMS } from './dates.ts';
import { findable, type Space } from './facts.ts';
import { postingsOf } from './inverted/blocks.ts';
import { isLongScan, type Kind } from './inverted/fill.ts';
import { type IndexColumns, indexWith, type Matches, matchesOf } from './inverted/read.ts';
import type { Search } from './query.ts';
import { SEARCHABLE, skipping, UNSKIPPED } from './skipping.ts';

/** A message or a fact that a search may give. */
export interface Candidate {
  /** A message's `seq`, or a fact's id. */
  key: string;
  length: number;
  /** The user wrote the message, or the fact is superseded. */
  isMarked: boolean;
}

/** The messages of a conversation, or the facts of a space. */
export interface Source extends Matches {
  kind: Kind;
  space: Space;
  indexId: number | null;
  /** The texts that were scanned have the places from here on. One that the search may not give is null. */
  firstScanned: number;
  scanned: (Candidate | null)[];
  /** So many texts were scanned that they should be indexed. */
  isBehind: boolean;
  /** A message that is later than either of these is skipped. */
  lastTime: number;
  lastSeq: number;
  /** The space's aliases that the query names. */
  aliasIds: string[];
}

const LENGTH = `cardinality(terms) - ${DATE_TERMS}`;

/**
 * Packs scanned texts as one string, unsorted: rows are slow to parse, and a long conversation's sort would spill to disk.
 * Each has its order, its length and, if it may be given, its key, its mark and the query's terms that it has.
 */
const packed = (order: string, isGiven: string, key: string, mark: string): string =>
  `string_agg(concat_ws(' ', ${order}, ${LENGTH}, case when ${isGiven} then concat_ws(' ', ${key}, (${mark})::int,
     case when terms && $7::int[] then array_to_string(array(select term from unnest(terms) term where term = any($7)), ' ') end) end), ',')`;

const SOURCES = mergeableRead(`select 'facts' as kind, s.space, i.*, 0::bigint as last_time, 0::bigint as last_seq,
    (select ${packed('ordinal', findable('$9::bigint', '$10::bool'), 'id', 'superseded_by is not null')}
     from fact_index where space = s.space and ordinal > last_key) as scan, ${aliasesNamed('s.space', '$7')} as alias_ids
  from unnest($8::text[]) s (space), lateral ${indexWith('s.space', "'facts'", '$7')} i
  union all select 'messages', $1, i.*, last_time, last_seq,
    (select ${packed('seq', 'at <= last_time and seq <= last_seq', 'seq', "author = 'user'")}
     from messages where conversation_id = $1 and seq > last_key and ${SEARCHABLE}), '{}'
  from ${indexWith('$1', "'messages'", '$7')} i, ${UNSKIPPED} u where $1::text is not null`);

type Row = IndexColumns &
  Pick<Source, 'kind' | 'space' | 'lastTime' | 'lastSeq' | 'aliasIds'> & { scan: string | null };

function toSource({ scan, ...row }: Row): Source {
  const texts = (scan?.split(',') ?? [])
    .map((text) => text.split(' '))
    .map(([order, length, key, mark, ...terms]) => ({ order: Number(order), length: Number(length), key, mark, terms }))
    .sort((a, b) => a.order - b.order);
  const length = texts.reduce((sum, text) => sum + text.length, 0);
  const { postings, frequencies } = matchesOf(row);
  const fresh = texts.map((text, at) => ({
    place: row.nextPlace + at,
    length: text.length,
    terms: text.terms.map(Number),
  }));
  for (const [term, list] of postingsOf(fresh)) {
    postings.set(term, (postings.get(term) ?? []).concat(list));
    frequencies.set(term, (frequencies.get(term) ?? 0) + list.length);
  }
  return {
    ...row,
    size: row.size + texts.length,
    length: row.length + length,
    postings,
    frequencies,
    firstScanned: row.nextPlace,
    scanned: texts.map(({ key, mark, length }) => (key ? { key, length, isMarked: mark === '1' } : null)),
    isBehind: isLongScan(texts.length, length),
  };
}

/** Reads only the spaces of this search, so the size of the others cannot slow it. */
export async function readSources(sql: Sql, search: Search, terms: number[]): Promise<Source[]> {
  const { spaces, now, withLore = false } = search;
  return (await sql.query<Row>(SOURCES, [...skipping(search), terms, spaces, now, withLore])).map(toSource);
}

/** The columns of a `Candidate`, but for its key. */
export const CANDIDATE = {
  messages: `${LENGTH} as length, author = 'user' as is_marked`,
  facts: `${LENGTH} as length, superseded_by is not null as is_marked`,
};

const entriesWith = (lookUp: string): string =>
  `select e.place, t.* from index_entries e, lateral (${lookUp} limit 1) t where index_id = $1::bigint and e.place = any($2::bigint[])`;

const INDEXED = {
  messages: mergeableRead(
    entriesWith(`select seq::text as key, ${CANDIDATE.messages} from messages
      where conversation_id = $3 and seq = e.key and ${SEARCHABLE} and at + 0 <= $4::bigint and seq <= $5::bigint`),
  ),
  facts: mergeableRead(
    entriesWith(`select id as key, ${CANDIDATE.facts} from fact_index
      where space = $3 and ordinal = e.key and ${findable('$4::bigint', '$5::bool')}`),
  ),
};

/** Gives the texts at these places, but for those that the search may not give. */
export async function candidatesAt(
  sql: Sql,
  { now, withLore = false }: Search,
  { kind, space, indexId, firstScanned, scanned, lastTime, lastSeq }: Source,
  places: number[],
): Promise<Map<number, Candidate | null>> {
  const candidates = new Map(places.map((place) => [place, scanned[place - firstScanned] ?? null]));
  const indexed = places.filter((place) => place < firstScanned);
  if (indexed.length === 0) return candidates;
  const limits = kind === 'messages' ? [lastTime, lastSeq] : [now, withLore];
  const rows = await sql.query<Candidate & { place: number }>(INDEXED[kind], [indexId, indexed, space, ...limits]);
  for (const row of rows) candidates.set(row.place, row);
  return candidates;
}
