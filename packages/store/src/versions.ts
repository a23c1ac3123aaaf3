import type { Instant, VersionCause } from '@kith/contracts';
import type { Sql } from './database/database.ts';
import type { WholePersona } from './personas.ts';

export interface SeedFact {
  text: string;
  topics: string[];
  at: Instant;
  pinned: boolean;
}

/** All that a version keeps of a persona. None of it comes from a user. */
export interface VersionContent {
  persona: Omit<WholePersona, 'key' | 'id' | 'version' | 'status' | 'failure' | 'planningAhead' | 'createdAt'>;
  facts: SeedFact[];
}

export interface VersionSummary {
  version: number;
  at: Instant;
  cause: VersionCause;
  restoredFrom: number | null;
  changed: string[];
}

export interface VersionRow extends VersionSummary {
  /** What was generated belongs to the version's seed. Otherwise preparing was under way, or had failed. */
  prepared: boolean;
  content: VersionContent;
}

const SUMMARY = 'version, at, cause, restored_from, changed';
const WHOLE = `select ${SUMMARY}, prepared, content from persona_versions where persona_key = $1`;

async function findWhole(sql: Sql, text: string, values: unknown[]): Promise<VersionRow | undefined> {
  const [row] = await sql.query<VersionRow>(text, values);
  // A version that was stored before there were collections names none.
  if (row) row.content.persona.collections ??= [];
  // One from before there were rooms has no settings for them.
  if (row) row.content.persona.inRooms ??= {};
  // One from before there were media allows none.
  if (row) row.content.persona.media ??= {};
  return row;
}

/** Stores a version. If it is stored already, only its content and whether it is prepared change. */
export async function saveVersion(sql: Sql, personaKey: string, row: VersionRow): Promise<void> {
  const { version, at, cause, restoredFrom, changed, prepared, content } = row;
  await sql.query(
    `insert into persona_versions (persona_key, ${SUMMARY}, prepared, content) values ($1, $2, $3, $4, $5, $6, $7, $8)
     on conflict (persona_key, version) do update set prepared = excluded.prepared, content = excluded.content`,
    [personaKey, version, at, cause, restoredFrom, changed, prepared, JSON.stringify(content)],
  );
}

/** Deletes a persona's oldest versions. Those that only paused it or changed its picture are counted apart, as `minor`. */
export async function trimVersions(
  sql: Sql,
  personaKey: string,
  keep: { edits: number; minor: number },
): Promise<void> {
  await sql.query(
    `delete from persona_versions where persona_key = $1 and version in (
       select version from (
         select version, is_minor, row_number() over (partition by is_minor order by version desc) as age
         from persona_versions, lateral (select cause in ('changed', 'image') and changed <@ '{paused,image}' as is_minor) m
         where persona_key = $1) v
       where age > case when is_minor then $3::int else $2::int end)`,
    [personaKey, keep.edits, keep.minor],
  );
}

export function findVersion(sql: Sql, personaKey: string, version: number): Promise<VersionRow | undefined> {
  return findWhole(sql, `${WHOLE} and version = $2`, [personaKey, version]);
}

/** Finds the latest version that is still stored before this one. */
export function findVersionBefore(sql: Sql, personaKey: string, version: number): Promise<VersionRow | undefined> {
  const text = `${WHOLE} and version < $2 order by version desc limit 1`;
  return findWhole(sql, text, [personaKey, version]);
}

/** Finds the first version after this one at which preparing had ended well. */
export function findPreparedAfter(sql: Sql, personaKey: string, version: number): Promise<VersionRow | undefined> {
  const text = `${WHOLE} and version > $2 and prepared order by version limit 1`;
  return findWhole(sql, text, [personaKey, version]);
}

/** Lists the versions below `before`, newest first. */
export function listVersions(sql: Sql, personaKey: string, before: number, limit: number): Promise<VersionSummary[]> {
  return sql.query(
    `select ${SUMMARY} from persona_versions where persona_key = $1 and version < $2::bigint order by version desc limit $3`,
    [personaKey, before, limit],
  );
}
