import type { Hints, Instant, NewPersona, Persona, Style } from '@kith/contracts';
import type { Life } from '@kith/core';
import { columnsOf } from './database/columns.ts';
import { Conditions } from './database/conditions.ts';
import type { Sql } from './database/database.ts';
import { type LifeColumns, lifeColumns, lifeWindow, toLife } from './lives.ts';

export interface PersonaRow extends Omit<Persona, keyof Profile | 'createdAt' | 'imageUrl' | 'style'> {
  key: string;
  /** The operator wrote the routine, so preparing leaves it alone. */
  routineGiven: boolean;
  /** As the operator gave it. */
  style: NewPersona['style'];
  madeStyle: Partial<Style>;
  hasImage: boolean;
  /** It has a step that plans each next day. */
  planningAhead: boolean;
  createdAt: Instant;
}

export interface Profile {
  seed: string;
  hints: Hints;
  biography: string | null;
}

export type WholePersona = PersonaRow & Profile;

const WHOLE = 'select p.*, f.seed, f.hints, f.biography from personas p join profiles f on f.persona_key = p.key';

const PERSONA = columnsOf<PersonaRow>(
  `id createdAt displayName status failure timezone locale country pace routine:json routineGiven openers memory disclosure
   paused metadata:jsonb models:jsonb budget:jsonb style:jsonb madeStyle:jsonb hasImage planningAhead`,
  2,
);
/** What a transition knows of its persona. `paused` is left to the query. */
export const PERSONA_IN_SNAPSHOT = columnsOf<PersonaRow>(
  `key id createdAt displayName status failure timezone locale country pace routineGiven openers memory disclosure models budget
   style madeStyle hasImage planningAhead`,
  1,
);
const PROFILE = columnsOf<Profile>('seed hints:jsonb biography', PERSONA.next);

const values = (persona: WholePersona): unknown[] => [persona.key, ...PERSONA.of(persona), ...PROFILE.of(persona)];

/** False if the id is taken. */
export async function insertPersona(sql: Sql, persona: WholePersona): Promise<boolean> {
  const rows = await sql.query(
    `with made as (insert into personas (key, ${PERSONA.names}) values ($1, ${PERSONA.places}) on conflict (id) do nothing returning key)
     insert into profiles (persona_key, ${PROFILE.names}) select key, ${PROFILE.places} from made returning 1`,
    values(persona),
  );
  return rows.length > 0;
}

export async function updatePersona(sql: Sql, persona: WholePersona): Promise<void> {
  await sql.query(
    `with profile as (update profiles set (${PROFILE.names}) = (${PROFILE.places}) where persona_key = $1)
     update personas set (${PERSONA.names}) = (${PERSONA.places}) where key = $1`,
    values(persona),
  );
}

export async function findPersona(sql: Sql, id: string): Promise<WholePersona | undefined> {
  return (await sql.query<WholePersona>(`${WHOLE} where p.id = $1`, [id]))[0];
}

export async function findPersonaByKey(sql: Sql, key: string): Promise<WholePersona | undefined> {
  return (await sql.query<WholePersona>(`${WHOLE} where p.key = $1`, [key]))[0];
}

/**
 * Waits for the persona's conversations to finish their transitions, and holds back new ones. Those share this lock,
 * so none can time a turn by what is about to change.
 */
export async function lockPersona(sql: Sql, key: string): Promise<WholePersona | undefined> {
  await sql.query('select pg_advisory_xact_lock(hashtextextended($1, 0))', [key]);
  return findPersonaByKey(sql, key);
}

interface PersonaFilter {
  personaIds?: string[] | undefined;
  /** A part of the name or the id, in any case. */
  search?: string | undefined;
  afterKey: string | undefined;
}

export async function listPersonas(
  sql: Sql,
  { personaIds, search, afterKey }: PersonaFilter,
  now: Instant,
  limit: number,
): Promise<{ persona: WholePersona; life: Life }[]> {
  const where = new Conditions([...lifeWindow(now), limit])
    .add('p.key > ?', afterKey)
    .add('p.id = any(?)', personaIds)
    .add("strpos(lower(p.display_name || ' ' || p.id), lower(?)) > 0", search);
  const rows = await sql.query<WholePersona & LifeColumns>(
    `select p.*, f.seed, f.hints, f.biography, ${lifeColumns('null')} from personas p join profiles f on f.persona_key = p.key
     where ${where} order by p.key limit $4`,
    where.values,
  );
  return rows.map(({ plans, overrides, ...persona }) => ({ persona, life: toLife({ ...persona, plans, overrides }) }));
}

export async function conversationIdsOf(sql: Sql, personaKey: string, limit: number): Promise<string[]> {
  const rows = await sql.query<{ id: string }>('select id from conversations where persona_key = $1 limit $2', [
    personaKey,
    limit,
  ]);
  return rows.map((row) => row.id);
}

export async function deletePersona(sql: Sql, key: string): Promise<void> {
  await sql.query(
    `with pending as (delete from steps where subject = $1),
       logged as (delete from events where persona_key = $1 and conversation_id is null)
     delete from personas where key = $1`,
    [key],
  );
}

export async function hasInboundSince(sql: Sql, personaKey: string, since: Instant): Promise<boolean> {
  return (
    (
      await sql.query('select from conversations where persona_key = $1 and last_inbound_at >= $2 limit 1', [
        personaKey,
        since,
      ])
    ).length > 0
  );
}
