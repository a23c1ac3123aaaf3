import type { Example, Hints, Instant, NewPersona, Persona, PromptSections, Style } from '@kith/contracts';
import { foldName } from '@kith/core';
import { type Columns, listColumns } from './database/columns.ts';
import type { Sql } from './database/database.ts';
import { variantSettingsOf } from './variants.ts';

export interface PersonaRow
  extends Omit<Persona, keyof WholeProfile | 'generated' | 'createdAt' | 'imageUrl' | 'memorySpace' | 'style'> {
  key: string;
  /** The operator wrote the routine, so preparing does not replace it. */
  routineGiven: boolean;
  /** The style that the operator gave. `madeStyle` is the one that was made from the seed. */
  style: NewPersona['style'];
  madeStyle: Partial<Style>;
  hasImage: boolean;
  /** The persona has a step that plans each next day. */
  planningAhead: boolean;
  createdAt: Instant;
}

/** The long texts that a reply's prompt is built from. */
export interface Profile {
  seed: string;
  hints: Hints;
  biography: string | null;
  /** The examples that the operator gave. `madeExamples` were made from the seed, and count if none was given. */
  examples: Example[];
  madeExamples: Example[];
  prompt: PromptSections;
  rules: string[];
}

interface WholeProfile extends Profile {
  /** The operator wrote the biography, so preparing does not replace it. */
  biographyGiven: boolean;
  greetings: string[];
  /** What the persona was last prepared from, until preparing has revised it. It is null at all other times. */
  madeFrom: Pick<Persona, 'displayName' | 'seed' | 'hints'> | null;
}

export type WholePersona = PersonaRow & WholeProfile;

/** What a turn knows of its persona. The routine comes as part of a `Life`. */
export type PersonaSummary = Omit<PersonaRow, 'routine' | 'metadata' | 'variants' | 'inRooms'>;

const SUMMARY_COLUMNS = {
  key: 'text',
  id: 'text',
  createdAt: 'bigint',
  displayName: 'text',
  status: 'text',
  failure: 'text',
  timezone: 'text',
  locale: 'text',
  country: 'text',
  pace: 'text',
  routineGiven: 'bool',
  openers: 'bool',
  memory: 'text',
  collections: 'text[]',
  media: 'jsonb',
  disclosure: 'text',
  version: 'int',
  models: 'jsonb',
  sampling: 'jsonb',
  state: 'json',
  budget: 'jsonb',
  style: 'jsonb',
  madeStyle: 'jsonb',
  hasImage: 'bool',
  planningAhead: 'bool',
} satisfies Columns<Omit<PersonaSummary, 'paused'>>;

/** The columns of a summary, without `paused`. A snapshot works that out by itself, since the fleet's pause counts too. */
export const PERSONA_SUMMARY = listColumns<Omit<PersonaSummary, 'paused'>>(SUMMARY_COLUMNS);

const { key: _key, ...CHANGING_COLUMNS } = SUMMARY_COLUMNS;
const PERSONA = listColumns<Omit<PersonaRow, 'key'>>({
  ...CHANGING_COLUMNS,
  paused: 'bool',
  routine: 'json',
  metadata: 'jsonb',
  variants: 'jsonb',
  inRooms: 'jsonb',
});

const PROMPT_COLUMNS = {
  seed: 'text',
  hints: 'jsonb',
  biography: 'text',
  examples: 'jsonb',
  madeExamples: 'jsonb',
  prompt: 'jsonb',
  rules: 'jsonb',
} satisfies Columns<Profile>;
export const PROMPT_PROFILE = listColumns<Profile>(PROMPT_COLUMNS);
const PROFILE = listColumns<WholeProfile>({
  ...PROMPT_COLUMNS,
  biographyGiven: 'bool',
  greetings: 'jsonb',
  madeFrom: 'jsonb',
});
const PERSONA_PARAMETERS = PERSONA.parameters(4);
const PROFILE_PARAMETERS = PROFILE.parameters(4 + PERSONA.count);

export const WHOLE_PERSONA_COLUMNS = `key, ${PERSONA.names}, ${PROFILE.names}`;
export const WITH_PROFILE = 'personas p join profiles f on f.persona_key = p.key';
const WHOLE = `select ${WHOLE_PERSONA_COLUMNS} from ${WITH_PROFILE}`;

/** The second value is `search_text`. Kith folds it, since what Postgres can fold depends on its locale and extensions. */
const values = (persona: WholePersona): unknown[] => [
  persona.key,
  foldName(`${persona.displayName} ${persona.id}`),
  JSON.stringify(variantSettingsOf(persona.variants)),
  ...PERSONA.valuesOf(persona),
  ...PROFILE.valuesOf(persona),
];

/** Gives the SQL that counts the personas of a query in or out. It takes one of 64 rows, so that writers seldom wait. */
const counting = (source: string, change: 1 | -1): string =>
  `insert into persona_counts select hashtext(key) & 63, ${change} from ${source}
   on conflict (slot) do update set personas = persona_counts.personas + excluded.personas`;

/** Inserts a persona with its profile. Gives false, and changes nothing, if the id is taken. */
export async function insertPersona(sql: Sql, persona: WholePersona): Promise<boolean> {
  const rows = await sql.query(
    `with made as (insert into personas (key, search_text, variant_settings, ${PERSONA.names}) values ($1, $2, $3, ${PERSONA_PARAMETERS})
       on conflict (id) do nothing returning key),
       counted as (${counting('made', 1)})
     insert into profiles (persona_key, ${PROFILE.names}) select key, ${PROFILE_PARAMETERS} from made returning 1`,
    values(persona),
  );
  return rows.length > 0;
}

export async function updatePersona(sql: Sql, persona: WholePersona): Promise<void> {
  await sql.query(
    `with profile as (update profiles set (${PROFILE.names}) = (${PROFILE_PARAMETERS}) where persona_key = $1)
     update personas set (search_text, variant_settings, ${PERSONA.names}) = ($2, $3, ${PERSONA_PARAMETERS}) where key = $1`,
    values(persona),
  );
}

export async function findPersona(sql: Sql, id: string): Promise<WholePersona | undefined> {
  return (await sql.query<WholePersona>(`${WHOLE} where p.id = $1`, [id]))[0];
}

export async function findPersonaByKey(sql: Sql, key: string): Promise<WholePersona | undefined> {
  return (await sql.query<WholePersona>(`${WHOLE} where p.key = $1`, [key]))[0];
}

export async function greetingsOf(sql: Sql, key: string): Promise<string[]> {
  const [row] = await sql.query<{ greetings: string[] }>('select greetings from profiles where persona_key = $1', [
    key,
  ]);
  return row?.greetings ?? [];
}

/**
 * Locks a persona and reads it. This waits for its conversations' transitions and blocks new ones, since they share the
 * lock. So no turn is timed by what is about to change.
 */
export async function lockPersona(sql: Sql, key: string): Promise<WholePersona | undefined> {
  await sql.query('select pg_advisory_xact_lock(hashtextextended($1, 0))', [key]);
  return findPersonaByKey(sql, key);
}

export async function conversationIdsOf(sql: Sql, personaKey: string, limit: number): Promise<string[]> {
  const rows = await sql.query<{ id: string }>(
    'select id from conversations where persona_key = $1 and user_id is not null limit $2',
    [personaKey, limit],
  );
  return rows.map((row) => row.id);
}

export async function deletePersona(sql: Sql, key: string): Promise<void> {
  await sql.query(
    `with pending as (delete from steps where subject >= $1 collate "C" and subject < ($1 || '/') collate "C"),
       pictured as (delete from image_parts where persona_key = $1),
       logged as (delete from events where persona_key = $1 and conversation_id is null),
       gone as (delete from personas where key = $1 returning key)
     ${counting('gone', -1)}`,
    [key],
  );
}
