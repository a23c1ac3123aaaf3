// A search follows topics one hop: from the best facts that it found, and from the aliases that its query names, to the
// other facts of those topics. So "my sister" finds "Lena moved to Oslo".
import { mergeableRead, type Sql } from '@kith/store';
import { FACT_COLUMNS, type Fact, findable } from './facts.ts';
import type { Search } from './query.ts';
import { MOST_TOPICS } from './topics.ts';

/** This many of the best facts lead on, each only if it has this share of the best score of all. */
const LEADING_FACTS = 3;
const LEADING_SHARE = 1 / 3;
const TOPICS_FOLLOWED = 12;
/** A topic that more facts than this share says little about any of them, and leads nowhere. */
const MOST_SHARED = 50;
/** This many linked facts are read. Some of them are direct hits too. */
const LINKS_READ = 20;
/** A search gives at most this many facts that only a link found. */
const MOST_LINKED = 5;
/** Linked facts may take this share of a result's places from the weakest direct hits. */
const LINKED_SHARE = 1 / 5;

const FINDABLE = findable('$2::bigint', '$3::bool');

/** Reads one fact by its id. The limit keeps outer conditions away, so no plan can choose another index. */
const factWith = (id: string): string => `lateral (select * from fact_index where id = ${id} limit 1)`;

/** An alias that only lore or expired facts brought is as hidden as they are. */
const OF_ALIASES = `select topic_id, 0 as lead from unnest($5::text[]) named (key),
    lateral (select topic_id from topic_aliases where id = named.key limit 1) a
  where (select coalesce(bool_or(${FINDABLE}), true)
    from (select fact_id from alias_sources where alias_id = named.key limit ${MOST_SHARED}) s, ${factWith('fact_id')} f)`;

const OF_FACTS = `select topic_id, lead from unnest($4::text[]) with ordinality best (key, lead), ${factWith('best.key')} f,
    lateral (select topic_id from fact_topics where fact_id = f.id limit ${MOST_TOPICS}) t
  where ${FINDABLE}`;

/** Numbers the linked facts: by what led to them, then the newest of each topic first, then the rarer topic first. */
const LINKED = `select key, row_number() over (order by lead, nth, cardinality(members), ordinal desc) as link
  from (select topic_id, min(lead) as lead from (${OF_ALIASES} union all ${OF_FACTS}) leads
      group by topic_id order by 2 limit ${TOPICS_FOLLOWED}) followed,
    lateral (select normalized_name, array(select fact_id from fact_topics where topic_id = t.id limit ${MOST_SHARED + 1}) as members
      from topics t where id = followed.topic_id limit 1) topic,
    lateral (select key, ordinal, row_number() over (order by ordinal desc) as nth from unnest(members) member (key), ${factWith('member.key')} f
      where cardinality(members) <= ${MOST_SHARED} and normalized_name <> all($6::text[])
        and space = any($7::text[]) and superseded_by is null and ${FINDABLE}) linked
  order by link limit ${LINKS_READ}`;

const FACTS = mergeableRead(`select ${FACT_COLUMNS}, link
  from (select key, min(link) as link from (select unnest($1::text[]) as key, null::bigint as link union all (${LINKED})) keys
    group by key) wanted, ${factWith('wanted.key')} i
  where ${FINDABLE}`);

/** Where a search's links begin. */
export interface Leads {
  factIds: string[];
  aliasIds: string[];
}

/** Picks the facts that lead on, from the facts of a search with their scores, best first. */
export function leadingFacts(facts: [id: string, score: number][], bestScore: number): string[] {
  return facts.slice(0, LEADING_FACTS).flatMap(([id, score]) => (score >= LEADING_SHARE * bestScore ? id : []));
}

/** Names the topics that stand for a speaker. Nearly any fact could have one, however few do so far. */
function speakerTopics({ user, persona }: Search['names']): string[] {
  const names = [user ?? '', persona].map((name) => name.trim().toLowerCase().split(/\s+/));
  return ['user', 'the user', 'persona', ...names.flatMap((words) => [words.join(' '), words[0] ?? ''])];
}

/**
 * Reads the facts with these ids and those that the leads link to, in one statement. `link` is a fact's place among the
 * linked ones, or null.
 */
export async function factsAndLinks(
  sql: Sql,
  { now, withLore = false, names, spaces }: Search,
  ids: string[],
  { factIds, aliasIds }: Leads,
): Promise<(Fact & { link: number | null })[]> {
  if (ids.length + factIds.length + aliasIds.length === 0) return [];
  return sql.query(FACTS, [ids, now, withLore, factIds, aliasIds, speakerTopics(names), spaces]);
}

interface Ranked {
  score: number;
  link?: number | null;
}

/** Puts the best of the facts that only a link found after the direct hits, with lower scores than any of those. */
export function withLinked<Hit extends Ranked>(direct: Hit[], linked: Hit[]): Hit[] {
  const lowest = direct.at(-1)?.score ?? 1;
  const best = linked.toSorted((a, b) => (a.link ?? 0) - (b.link ?? 0)).slice(0, MOST_LINKED);
  return [...direct, ...best.map((hit, place) => ({ ...hit, score: lowest / (2 + place) }))];
}

/**
 * Cuts hits to `limit`, in their order. The last few places go to linked facts first, since a long chat has enough
 * messages with a query's words to fill them all.
 */
export function firstHits<Hit extends Ranked>(hits: Hit[], limit: number): Hit[] {
  const open = Math.round(LINKED_SHARE * limit);
  const rest = hits.slice(limit - open);
  const taken = new Set([...rest.filter(({ link }) => link), ...rest.filter(({ link }) => !link)].slice(0, open));
  return [...hits.slice(0, limit - open), ...rest.filter((hit) => taken.has(hit))];
}
