// Indexes the facts and aliases that an IdentityDB client added. Nothing in such a row is trusted: its text is read only up
// to a limit, and its source and metadata not at all.
import { type Instant, LIMITS } from '@kith/contracts';
import type { Sql } from '@kith/store';
import { aliasTerms, LONGEST_NAME } from './aliases.ts';
import type { Language } from './dates.ts';
import { factTerms } from './fact-writes.ts';
import type { Fact, Space } from './facts.ts';
import type { Speakers } from './likeness.ts';
import { topicNames } from './topics.ts';

const OF_SPACE = 'space_id = (select id from spaces where normalized_name = $1)';

/** A fact or an alias that waits to be indexed. */
export interface Unadopted {
  id: number;
  /** This is null for an alias. */
  factId: string | null;
  text: string;
  /** The fact is longer than `text`. */
  isCut: boolean;
  topics: string[];
  createdAt: string | null;
}

/** Lists what waits in a space, in the order in which it was added. */
export function listUnadopted(sql: Sql, space: Space, about: Fact['about'], limit: number): Promise<Unadopted[]> {
  return sql.query(
    `select u.id, fact_id, coalesce(left(statement, ${LIMITS.text}), left(alias, ${LONGEST_NAME})) as text,
       coalesce(substr(statement, ${LIMITS.text + 1}, 1), '') <> '' as is_cut,
       ${topicNames('u.fact_id', '$2')} as topics, left(f.created_at, 40) as created_at
     from (select * from unadopted where ${OF_SPACE} order by id limit $3) u
       left join facts f on f.id = fact_id left join topic_aliases a on a.id = alias_id order by u.id`,
    [space, about, limit],
  );
}

export interface Adoption {
  id: number;
  at: Instant;
  terms: number[];
  isBlank: boolean;
}

/** Works out a row's terms, which needs no lock. A date that is unreadable or lies ahead counts as now. */
export function toAdoption(row: Unadopted, speakers: Speakers, language: Language, now: Instant): Adoption {
  const stated = Date.parse(row.createdAt ?? '');
  const at = stated >= 0 && stated <= now ? stated : now;
  const terms = row.factId === null ? aliasTerms(row.text, speakers) : factTerms({ ...row, at }, language);
  return { id: row.id, at, terms, isBlank: !row.text.trim() };
}

/**
 * Indexes those of these rows that still wait, and tells whether others do. The caller must have locked the space's persona
 * or conversation, since the inverted index relies on ordinals that rise in the order of the commits.
 */
export async function adopt(tx: Sql, space: Space, about: Fact['about'], adoptions: Adoption[]): Promise<boolean> {
  await tx.query(
    `with taken as (
       delete from unadopted u using jsonb_to_recordset($3::jsonb) as given (id bigint, at bigint, terms integer[], "isBlank" boolean)
       where u.id = given.id and ${OF_SPACE} returning u.*, at, terms, "isBlank"),
     aliased as (
       insert into alias_terms (alias_id, space_id, term, length)
       select alias_id, space_id, unnest(terms), cardinality(terms) from taken where alias_id is not null on conflict do nothing)
     insert into fact_index (id, space, about, origin, at, pinned, is_key, sources, terms)
     select fact_id, $1, $2, 'added', at, false, false, '{}', terms from taken where fact_id is not null and not "isBlank"
     order by id on conflict do nothing`,
    [space, about, JSON.stringify(adoptions)],
  );
  return (await tx.query(`select from unadopted where ${OF_SPACE} limit 1`, [space])).length > 0;
}
