// An alias is another name of a topic, such as "my sister" for Lena. It lives in IdentityDB's `topic_aliases`. Kith keeps
// its search terms in `alias_terms`, and the facts that brought it in `alias_sources`.
import { type Instant, iso } from '@kith/contracts';
import type { Sql } from '@kith/store';
import { gistOf, type Speakers } from './likeness.ts';
import { termOf } from './terms.ts';

export interface Alias {
  alias: string;
  topic: string;
}

/** Only this much of a topic's name or of an alias is read. An IdentityDB client may store any length. */
export const LONGEST_NAME = 200;

/** Gives an alias's search terms. The speakers' names are left out, as they are of a query. */
export const aliasTerms = (alias: string, speakers: Speakers): number[] => [...gistOf(alias, speakers)].map(termOf);

/** Tells whether a text names an alias, which takes more than half of its terms. */
export function namesAlias(text: string, alias: string, speakers: Speakers): boolean {
  const [said, terms] = [new Set(aliasTerms(text, speakers)), aliasTerms(alias, speakers)];
  return 2 * terms.filter((term) => said.has(term)).length > terms.length;
}

/** Gives the SQL for the ids of a few aliases of a space that these terms name, by the rule of `namesAlias`. */
export const aliasesNamed = (space: string, terms: string): string =>
  `array(select alias_id from (select id from spaces where normalized_name = ${space} limit 1) own, unnest(${terms}) asked (wanted),
       lateral (select alias_id, length from alias_terms where space_id = own.id and term = wanted limit 100) found
     group by alias_id, length having 2 * count(*) > length order by count(*) desc, length, alias_id limit 4)`;

/** Gives a topic's name or an alias as IdentityDB stores it. */
export const storedName = (name: string): string =>
  name.trim().replace(/\s+/g, ' ').slice(0, LONGEST_NAME).toWellFormed();

/**
 * Gives one of a fact's topics an alias, which stays for as long as a fact that brought it does. IdentityDB lets an alias
 * name only one topic, so another topic loses it. The caller must have locked the space's persona or conversation.
 */
export async function addAlias(tx: Sql, factId: string, given: Alias, speakers: Speakers, now: Instant): Promise<void> {
  const alias = storedName(given.alias);
  const terms = aliasTerms(alias, speakers);
  const [topic] = await tx.query<{ id: string; spaceId: string }>(
    'select id, space_id from fact_topics join topics on id = topic_id where fact_id = $1 and normalized_name = $2',
    [factId, storedName(given.topic).toLowerCase()],
  );
  if (!topic || terms.length === 0) return;
  const place = [topic.spaceId, topic.id, alias.toLowerCase()];
  await tx.query('delete from topic_aliases where space_id = $1 and topic_id <> $2 and normalized_alias = $3', place);
  await tx.query(
    `with named as (
       insert into topic_aliases (id, space_id, topic_id, normalized_alias, alias, is_primary, created_at, updated_at)
       values (gen_random_uuid(), $1, $2, $3, $4, 0, $5, $5)
       on conflict (space_id, normalized_alias) do update set updated_at = $5 returning id),
     sourced as (insert into alias_sources (alias_id, fact_id) select id, $6 from named on conflict do nothing)
     insert into alias_terms (alias_id, space_id, term, length)
     select id, $1, term, cardinality($7::int[]) from named, unnest($7::int[]) term on conflict do nothing`,
    [...place, alias, iso(now), factId, terms],
  );
}

/** Takes back the aliases that these facts brought, or `only` some. One that another fact brought too stays. */
export async function withdrawAliases(tx: Sql, factIds: string[], only: string[] | null = null): Promise<void> {
  await tx.query(
    `with withdrawn as (
       delete from alias_sources where fact_id = any($1) and ($2::text[] is null or alias_id = any($2)) returning alias_id)
     delete from topic_aliases a where id = any(array(select alias_id from withdrawn))
       and not exists (select from alias_sources where alias_id = a.id and fact_id <> all($1))`,
    [factIds, only],
  );
}

/** Takes back the aliases of a reworded fact that its new text does not name, or whose topic it has lost. */
export async function trimAliases(tx: Sql, factId: string, text: string, locale: string): Promise<void> {
  const brought = await tx.query<{ id: string; alias: string; hasTopic: boolean }>(
    `select id, alias, exists (select from fact_topics where fact_id = $1 and topic_id = a.topic_id) as has_topic
     from alias_sources join topic_aliases a on id = alias_id where fact_id = $1`,
    [factId],
  );
  const speakers = { user: null, persona: '', locale };
  const gone = brought.filter(({ alias, hasTopic }) => !hasTopic || !namesAlias(text, alias, speakers));
  if (gone.length === 0) return;
  await withdrawAliases(
    tx,
    [factId],
    gone.map(({ id }) => id),
  );
}

export function everyAlias(sql: Sql, space: string): Promise<Alias[]> {
  return sql.query(
    `select alias, t.name as topic from spaces s join topic_aliases a on a.space_id = s.id join topics t on t.id = topic_id
     where s.normalized_name = $1 order by normalized_alias`,
    [space],
  );
}
