import { randomUUID } from 'node:crypto';
import { type Instant, iso } from '@kith/contracts';
import type { Sql } from '@kith/store';
import { storedName, withdrawAliases } from './aliases.ts';
import { DATE_TERMS, indexTerms, type Language } from './dates.ts';
import type { Fact, NewFact, Space } from './facts.ts';
import { unindex } from './inverted/fill.ts';
import { asLoreTerm, loreTerms } from './lore-terms.ts';
import { addMetadata } from './metadata.ts';

/** Gives a fact's distinct topics. IdentityDB needs at least one, and ignores case when it compares them. */
function topicsOf({ topics = [], about }: NewFact): { name: string; key: string }[] {
  const named = topics.map(storedName).filter(Boolean);
  return [...new Map((named.length > 0 ? named : [about]).map((name) => [name.toLowerCase(), name]))].map(
    ([key, name]) => ({ name, key }),
  );
}

/**
 * Writes facts to IdentityDB's tables as its own `addFact` would, and to the index, in one statement: `addFact` takes
 * several for each fact. The caller must have locked the space's persona or conversation.
 */
export async function addFacts(
  tx: Sql,
  space: Space,
  facts: NewFact[],
  language: Language,
  now: Instant,
): Promise<Fact[]> {
  if (facts.length === 0) return [];
  const unset = { clientId: null, until: null, pinned: false, isKey: false, followUpAt: null, sources: [], lore: null };
  const stored = facts.map(
    ({ topics: _, ...fact }): Fact => ({
      ...unset,
      userId: null,
      personaId: null,
      ...fact,
      text: fact.text.trim(),
      id: randomUUID(),
      space,
      supersededBy: null,
    }),
  );
  const rows = facts.map((fact, index) => ({
    ...stored[index],
    topics: topicsOf(fact),
    terms: fact.terms ?? factTerms(fact, language),
    loreTerms: loreTerms(fact.lore),
  }));
  await tx.query(
    `with given as (
       select * from rows from (jsonb_to_recordset($2::jsonb) as (id text, text text, about text, origin text, "clientId" text, at bigint,
         until bigint, pinned boolean, "isKey" boolean, "followUpAt" bigint, sources text[], topics jsonb, terms integer[],
         lore jsonb, "loreTerms" integer[], "userId" text, "personaId" text)) with ordinality),
     space as (
       insert into spaces (id, name, normalized_name, created_at, updated_at) values (gen_random_uuid(), $1, $1, $3, $3)
       on conflict (normalized_name) do update set updated_at = $3 returning id),
     links as (select id as fact_id, topic->>'name' as name, topic->>'key' as key, n - 1 as position
       from given, jsonb_array_elements(topics) with ordinality t (topic, n)),
     named as (
       insert into topics (id, space_id, name, normalized_name, category, granularity, created_at, updated_at)
       select gen_random_uuid(), space.id, min(name), key, 'custom', 'mixed', $3, $3 from links, space group by key, space.id
       on conflict (space_id, normalized_name) do update set updated_at = $3 returning id, normalized_name),
     stated as (
       insert into facts (id, space_id, statement, source, metadata, created_at, updated_at)
       select given.id, space.id, text, origin, json_build_object('about', about, 'messageIds', sources), $3, $3 from given, space),
     linked as (
       insert into fact_topics (fact_id, topic_id, position, created_at)
       select fact_id, named.id, position, $3 from links join named on normalized_name = key),
     keyed as (insert into fact_keys (space, term, fact_id) select $1, unnest("loreTerms"), id from given)
     insert into fact_index (id, space, about, origin, client_id, at, until, pinned, is_key, follow_up_at, sources, terms, lore,
       user_id, persona_id)
     select id, $1, about, origin, "clientId", at, until, pinned, "isKey", "followUpAt", sources, terms, lore,
       "userId", "personaId" from given order by ordinality`,
    [space, JSON.stringify(rows), iso(now)],
  );
  return stored;
}

/** Deletes facts, and the topics that no other fact has, since a topic's name is the user's words too. */
export async function deleteFacts(tx: Sql, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  await unindex(tx, 'facts', ids);
  await withdrawAliases(tx, ids);
  const topics = await tx.query<{ topicId: string }>(
    'with gone as (delete from facts where id = any($1)) select distinct topic_id from fact_topics where fact_id = any($1)',
    [ids],
  );
  await deleteUnusedTopics(
    tx,
    topics.map(({ topicId }) => topicId),
  );
}

/** Deletes those of these topics that no fact has. */
export async function deleteUnusedTopics(tx: Sql, ids: string[]): Promise<void> {
  await tx.query(
    'delete from topics where id = any($1) and not exists (select from fact_topics where topic_id = topics.id)',
    [ids],
  );
}

/** Replaces the facts of one origin, so that doing it again doubles nothing. */
export async function replaceFacts(
  tx: Sql,
  space: Space,
  origin: string,
  facts: Omit<NewFact, 'origin'>[],
  language: Language,
  now: Instant,
): Promise<void> {
  const old = await tx.query<{ id: string }>('select id from fact_index where space = $1 and origin = $2', [
    space,
    origin,
  ]);
  await deleteFacts(
    tx,
    old.map(({ id }) => id),
  );
  await addFacts(
    tx,
    space,
    facts.map((fact) => ({ ...fact, origin })),
    language,
    now,
  );
}

/** Marks a fact as superseded by another. The old fact is kept. */
export async function supersede(tx: Sql, id: string, byId: string, now: Instant): Promise<void> {
  await tx.query('update fact_index set superseded_by = $2, follow_up_at = null where id = $1', [id, byId]);
  await addMetadata(tx, id, { supersededBy: byId }, now);
}

export async function addSources(tx: Sql, id: string, sources: string[]): Promise<void> {
  await tx.query('update fact_index set sources = array(select distinct unnest(sources || $2::text[])) where id = $1', [
    id,
    sources,
  ]);
}

export async function closeFollowUp(tx: Sql, id: string): Promise<void> {
  await tx.query('update fact_index set follow_up_at = null where id = $1', [id]);
}

/** Gives the facts that cite only this message an earlier time, and the search terms of that date. */
export async function backdateFacts(
  sql: Sql,
  space: Space,
  messageId: string,
  at: Instant,
  language: Language,
): Promise<void> {
  await sql.query(
    `update fact_index set at = $3, terms = trim_array(terms, ${DATE_TERMS}) || $4::int[] where space = $1 and sources = array[$2]`,
    [space, messageId, at, indexTerms('', at, language)],
  );
}

export function factTerms(
  { text, topics = [], at, lore }: Pick<NewFact, 'text' | 'topics' | 'at' | 'lore'>,
  language: Language,
): number[] {
  const terms = indexTerms([text, ...topics, ...(lore?.keys ?? [])].join('\n'), at, language);
  return lore ? terms.map(asLoreTerm) : terms;
}
