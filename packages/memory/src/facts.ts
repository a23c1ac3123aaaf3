import { type Instant, LIMITS, type Lore } from '@kith/contracts';
import type { Sql } from '@kith/store';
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

/** Finds the latest fact about an event that the user announced and that ended between `since` and `now`. */
export async function dueFollowUp(sql: Sql, space: Space, since: Instant, now: Instant): Promise<Fact | undefined> {
  return (
    await sql.query<Fact>(
      `${FACT} where space = $1 and follow_up_at between $2 and $3 and lore is null order by follow_up_at desc limit 1`,
      [space, since, now],
    )
  )[0];
}
