import { iso, MINUTE } from '@kith/contracts';
import { seededRandom } from '@kith/testkit';
import type { Chat } from './outside.ts';
import type { Rig } from './rig.ts';

const random = seededRandom(1);

export const SYLLABLES: string[] = 'ka lo mi ten ra vo su pel ni do fa rin'.split(' ');

/** One of 1,700 made-up words, the first ones far more often, so that a search finds matches as it does in real chats. */
function word(): string {
  const rank = Math.floor(1700 ** random());
  return [1, 12, 144].map((unit) => SYLLABLES[Math.floor(rank / unit) % 12]).join('');
}

export function sentence(): string {
  return `so ${word()} and the ${word()} were ${word()} with my ${word()} ${word()}`;
}

const HISTORY = 50;

const SEED = `Mina is 31 and runs a flower shop in Lyon. She grew up in Busan. She has a cat called Dubu. She swims on Sundays.
Her brother lives in Toronto. She is saving for a van. She dislikes coriander. She reads detective novels on the tram.`;

/** A whole day of blocks, so that availability costs what it usually does. She answers in all of them. */
export const ROUTINE: object[] = [
  ['07:00', '08:00', 'meal'],
  ['08:00', '12:30', 'work'],
  ['12:30', '13:30', 'meal'],
  ['13:30', '18:00', 'work'],
  ['18:00', '23:00', 'free'],
  ['23:00', '07:00', 'sleep'],
].map(([start, end, activity]) => ({ start, end, activity, mode: 'online' }));

export interface Population {
  /** Starts the ids of its personas and users. */
  name: string;
  personas: number;
  /** Spread evenly over the personas, each with a user of its own. */
  chats: number;
  history?: number;
  pace?: string;
}

export const chatsOf = ({ name, personas, chats }: Population): Chat[] =>
  Array.from({ length: chats }, (_, n) => ({ personaId: `${name}-${n % personas}`, userId: `${name}-${n}` }));

export async function addPersona({ kith: { api } }: Rig, id: string, pace = 'instant'): Promise<void> {
  await api.persona({ id, seed: SEED, routine: ROUTINE, timezone: 'Europe/Paris', pace });
}

/** The history is of the last hour, so all of it goes into the prompt. */
export async function addChat({ kith: { api } }: Rig, chat: Chat, history = HISTORY): Promise<string> {
  const { id } = await api.post<{ id: string }>('/v1/conversations', chat);
  const messages = Array.from({ length: history }, (_, n) => ({
    clientId: `past-${n}`,
    author: n % 2 ? 'persona' : 'user',
    text: sentence(),
    at: iso(Date.now() - (history - n) * MINUTE),
  }));
  if (history > 0) await api.post(`/v1/conversations/${id}/history`, { messages });
  return id;
}

/** Resolves once no step is due. */
export async function settled({ kith: { api } }: Rig): Promise<void> {
  while ((await api.get<{ backlog: unknown[] }>('/v1/fleet')).backlog.length > 0);
}

/** Copies a table's rows for each `n` below `count`. Each column in `changed` is an expression of its own value and `n`. */
export async function copyRows(
  { postgres }: Rig,
  table: string,
  where: string,
  count: number,
  changed: Record<string, string>,
): Promise<void> {
  const columns = await postgres.query<{ name: string }>(
    "select column_name as name from information_schema.columns where table_schema = current_schema() and table_name = $1 and is_identity = 'NO'",
    [table],
  );
  // The copies are whole by construction, so their foreign keys go unchecked.
  await postgres.query(
    `set session_replication_role = replica;
     insert into ${table} (${columns.map(({ name }) => name)}) select ${columns.map(({ name }) => changed[name] ?? name)}
     from generate_series(0, ${count - 1}) n, (select * from ${table} where ${where}) model order by n`,
  );
}

export const numbered = (...columns: string[]): Record<string, string> =>
  Object.fromEntries(columns.map((column) => [column, `${column} || '-' || n`]));

/** Makes one persona and one conversation through the API, and copies their rows: the API would take many minutes. */
export async function populate(rig: Rig, population: Population): Promise<Chat[]> {
  const { name, personas, chats, history, pace } = population;
  await addPersona(rig, name, pace);
  const id = await addChat(rig, { personaId: name, userId: name }, history);
  await settled(rig);
  const [{ key }] = (await rig.postgres.query('select key from personas where id = $1', [name])) as [{ key: string }];

  const inSpace = `space_id = (select id from spaces where name = '${key}')`;
  const ofPersona: [string, string, string[]][] = [
    ['personas', `key = '${key}'`, ['key', 'id', 'search_text']],
    ['profiles', `persona_key = '${key}'`, ['persona_key']],
    ['spaces', `name = '${key}'`, ['id', 'name', 'normalized_name']],
    ['facts', inSpace, ['id', 'space_id']],
    ['fact_index', `space = '${key}'`, ['id', 'space']],
  ];
  for (const [table, where, columns] of ofPersona) await copyRows(rig, table, where, personas, numbered(...columns));
  await copyRows(rig, 'conversations', `id = '${id}'`, chats, {
    ...numbered('id', 'user_id'),
    persona_key: `persona_key || '-' || n % ${personas}`,
  });
  await copyRows(rig, 'user_participants', `conversation_id = '${id}'`, chats, numbered('conversation_id', 'user_id'));
  await copyRows(rig, 'persona_participants', `conversation_id = '${id}'`, chats, {
    ...numbered('conversation_id'),
    persona_key: `persona_key || '-' || n % ${personas}`,
  });
  await copyRows(rig, 'messages', `conversation_id = '${id}'`, chats, numbered('id', 'conversation_id'));
  await copyRows(rig, 'steps', `subject = '${id}'`, chats, {
    ...numbered('subject'),
    revision: "nextval('revisions')",
  });
  await rig.postgres.query('vacuum analyze');
  await rig.postgres.query('checkpoint');
  return chatsOf(population);
}
