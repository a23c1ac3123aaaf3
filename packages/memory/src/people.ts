// A room's index does not know who wrote what. So a search finds the texts of certain users by a scan of their newest.
import type { Sql } from '@kith/store';
import { DATE_TERMS } from './dates.ts';
import { findable } from './facts.ts';
import { postingsOf } from './inverted/blocks.ts';
import type { Kind } from './inverted/fill.ts';
import type { Matches } from './inverted/read.ts';
import type { Search } from './query.ts';
import { SEARCHABLE } from './skipping.ts';

/** A scan reads this many lines, and as many facts. Each user gets the same share of each room. */
const MOST_SCANNED = 2000;

/** A user's line in a room, or a fact about that user. */
export interface TextOfPerson {
  kind: Kind;
  id: string;
  /** A fact has 0 here. */
  seq: number;
  at: number;
  length: number;
  /** The user wrote the message, or the fact is superseded. */
  isMarked: boolean;
  /** Those of the query's terms that it has, with repeats. */
  terms: number[];
}

const SCAN = `select count(*) as size, coalesce(sum(length), 0) as length,
    json_agg(json_build_object('kind', kind, 'id', id, 'seq', seq, 'at', at, 'length', length, 'isMarked', is_marked,
      'terms', array(select term from unnest(terms) term where term = any($1))) order by at, seq, id) filter (where terms && $1::int[]) as texts
  from unnest($2::text[]) person (user_key), unnest($3::text[]) room (room_key), lateral (
    (select 'messages' as kind, id, seq, at, true as is_marked, terms from messages
     where $5::bool and user_id = user_key and conversation_id = room_key and ${SEARCHABLE} order by seq desc limit $4::int)
    union all (select 'facts', id, 0, at, superseded_by is not null, terms from fact_index
     where $6::bool and user_id = user_key and space = room_key and ${findable('$7::bigint', '$8::bool')} order by ordinal desc limit $4::int)) found,
    lateral (select cardinality(terms) - ${DATE_TERMS} as length) sized`;

/** A posting's place is the index of its text in `texts`. */
export interface MatchesOfPeople extends Matches {
  texts: TextOfPerson[];
}

/** Finds the texts of the search's `people` that have any of these terms. Without such people it makes no query. */
export async function scanPeople(sql: Sql, search: Search, terms: number[]): Promise<MatchesOfPeople> {
  const { people, now, withLore = false } = search;
  const shares = people && terms.length > 0 ? people.userIds.length * people.roomKeys.length : 0;
  const [row] =
    people && shares > 0
      ? await sql.query<{ size: number; length: number; texts: TextOfPerson[] | null }>(SCAN, [
          terms,
          people.userIds,
          people.roomKeys,
          Math.ceil(MOST_SCANNED / shares),
          people.withLines,
          people.withFacts,
          now,
          withLore,
        ])
      : [];
  const texts = row?.texts ?? [];
  const postings = postingsOf(texts.map((text, place) => ({ ...text, place })));
  const frequencies = new Map([...postings].map(([term, list]) => [term, list.length]));
  return { size: row?.size ?? 0, length: row?.length ?? 0, postings, frequencies, texts };
}
