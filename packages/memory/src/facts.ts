import { randomUUID } from 'node:crypto';
import { type Instant, iso, LIMITS, type Lore } from '@kith/contracts';
import type { Sql } from '@kith/store';
import { storedName, withdrawAliases } from './aliases.ts';
import { DATE_TERMS, indexTerms, type Language } from './dates.ts';
import { unindex } from './inverted/fill.ts';
import { lockIndexes } from './inverted/write.ts';
import { asLoreTerm, loreTerms } from './lore-terms.ts';
import { addMetadata } from './metadata.ts';
import { topicNames } from './topics.ts';

/** The name of an IdentityDB space: a persona's key or a conversation's id. Never a caller's id, as names fold case. */
export type Space = string;

/** Whom a room's fact is about, or who wrote a room's line. Both are null outside rooms, and for a fact about a room's world. */
export interface Subject {
  userId: string | null;
  personaId: string | null;
}

export const isSameSubject = (a: Partial<Subject>, b: Partial<Subject>): boolean =>
  (a.userId ?? null) === (b.userId ?? null) && (a.personaId ?? null) === (b.personaId ?? null);

export interface Fact extends Subject {
  id: string;
  space: Space;
  text: string;
  about: 'persona' | 'user';
  /** `seed`, `added`, `sleep`, or `plan` with the plan's date. */
  origin: string;
  clientId: string | null;
  /** When the fact was learned. A fact from a plan is hidden until this time. */
  at: Instant;
  until: Instant | null;
  pinned: boolean;
  /** The fact is one of the few that the persona should always have in mind. */
  isKey: boolean;
  supersededBy: string | null;
  /** When the event that the fact announces is over. It is cleared once an opener has asked about it. */
  followUpAt: Instant | null;
  /** The ids of the messages that it came from. */
  sources: string[];
  /** Keeps the fact from every model until one of its keys comes up. It is null for a plain fact. */
  lore: Lore | null;
}

export type NewFact = Pick<Fact, 'text' | 'about' | 'origin' | 'at'> &
  Partial<Omit<Fact, 'id' | 'space' | 'supersededBy'>> & {
    topics?: string[];
    /** The search terms, if they were worked out before a lock was taken. */
    terms?: number[];
  };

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

export const FACT_COLUMNS = `i.id, space, (select left(statement, ${LIMITS.text}) from facts where id = i.id) as text, about, origin, client_id, at, until, pinned,
  is_key, superseded_by, follow_up_at, sources, lore, ordinal, i.user_id, i.persona_id`;
export const FACT = `select ${FACT_COLUMNS} from fact_index i`;

/** Gives the SQL condition that a fact is known and unexpired at the instant `place`. A superseded fact meets it too. */
export const known = (place: string): string =>
  `(until is null or until > ${place}) and (at <= ${place} or origin not like 'plan%')`;

/** Gives the SQL condition that a search may give a fact. */
export const findable = (now: string, withLore: string): string => `${known(now)} and (lore is null or ${withLore})`;

export function findFacts(sql: Sql, ids: string[]): Promise<Fact[]> {
  return sql.query(`${FACT} where i.id = any($1)`, [ids]);
}

export async function findFactByClientId(sql: Sql, space: Space, clientId: string): Promise<Fact | undefined> {
  return (await sql.query<Fact>(`${FACT} where space = $1 and client_id = $2`, [space, clientId]))[0];
}

export async function findFactIn(sql: Sql, space: Space, id: string): Promise<Fact | undefined> {
  return (await findFacts(sql, [id])).find((fact) => fact.space === space);
}

export function factsFrom(sql: Sql, space: Space, origin: string): Promise<Fact[]> {
  return sql.query(`${FACT} where space = $1 and origin = $2 order by ordinal`, [space, origin]);
}

interface FactPage {
  withSuperseded?: boolean | undefined;
  /** Also lists the facts that have keys or are disabled, which no model may be shown. */
  withLore?: boolean;
  /** Lists only the facts with a lower ordinal. */
  before?: number | undefined;
  /** Lists only a room's facts about one of these. */
  about?: { userIds: string[]; personaIds: string[] } | undefined;
  limit: number;
}

/** Lists a space's facts that are known and unexpired at `now`, newest first. */
export function listFacts(
  sql: Sql,
  space: Space,
  now: Instant,
  { withSuperseded = false, withLore = false, before = Number.MAX_SAFE_INTEGER, about, limit }: FactPage,
): Promise<(Fact & { ordinal: number })[]> {
  const isAbout = about ? 'and (user_id = any($7) or persona_id = any($8))' : '';
  return sql.query(
    `${FACT} where space = $1 and ${findable('$2', '$6')} and ($3 or superseded_by is null) and ordinal < $4 ${isAbout}
     order by ordinal desc limit $5`,
    [space, now, withSuperseded, before, limit, withLore, ...(about ? [about.userIds, about.personaIds] : [])],
  );
}

/** Lists all of a space's facts, oldest first, including the superseded and the expired. */
export function everyFact(sql: Sql, space: Space): Promise<Fact[]> {
  return sql.query(`${FACT} where space = $1 order by ordinal`, [space]);
}

interface TopicPage {
  origin?: string;
  /** Lists only the facts with a higher ordinal. */
  after?: number;
  limit?: number;
}

/** Lists a space's facts with their topics, oldest first, including the expired and those that are not known yet. */
export function factsWithTopics(
  sql: Sql,
  space: Space,
  { origin, after = 0, limit }: TopicPage,
): Promise<(Fact & { ordinal: number; topics: string[] })[]> {
  return sql.query(
    `select f.*, ${topicNames('f.id', 'f.about')} as topics
     from (${FACT} where space = $1 and origin = coalesce($2, origin) and ordinal > $3 order by ordinal limit $4) f order by ordinal`,
    [space, origin ?? null, after, limit ?? null],
  );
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

/** Finds the latest fact about an event that the user announced and that ended between `since` and `now`. */
export async function dueFollowUp(sql: Sql, space: Space, since: Instant, now: Instant): Promise<Fact | undefined> {
  return (
    await sql.query<Fact>(
      `${FACT} where space = $1 and follow_up_at between $2 and $3 and lore is null order by follow_up_at desc limit 1`,
      [space, since, now],
    )
  )[0];
}

export async function closeFollowUp(tx: Sql, id: string): Promise<void> {
  await tx.query('update fact_index set follow_up_at = null where id = $1', [id]);
}

export async function deleteSpaces(sql: Sql, spaces: Space[]): Promise<void> {
  await sql.query('delete from spaces where normalized_name = any($1)', [spaces]);
}

/** Gives a space, with all its facts, vectors and postings, a name that is not in use. */
export async function renameSpace(tx: Sql, from: Space, to: Space): Promise<void> {
  await lockIndexes(tx, from);
  await tx.query(
    `with indexed as (update fact_index set space = $2 where space = $1),
       embedded as (update vectors set space = $2 where space = $1),
       keyed as (update fact_keys set space = $2 where space = $1),
       inverted as (update search_indexes set space = $2 where space = $1)
     update spaces set name = $2, normalized_name = $2 where normalized_name = $1`,
    [from, to],
  );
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
