import type { Instant, Metadata, Pace, Reach, User } from '@kith/contracts';
import type { Life, OpenerCount, Turn } from '@kith/core';
import { columnsOf } from './database/columns.ts';
import { Conditions } from './database/conditions.ts';
import type { Sql } from './database/database.ts';
import { mergeable, mergeableRead } from './database/merge.ts';
import { camel } from './database/rows.ts';
import { lookUp } from './database/session.ts';
import { FLEET_LOCK } from './fleet.ts';
import { type LifeColumns, lifeColumns, lifeWindow, toLife } from './lives.ts';
import type { MessageRow } from './messages.ts';
import { PERSONA_IN_SNAPSHOT, type PersonaRow } from './personas.ts';
import { IS_TURN_STEP } from './steps.ts';
import { fromStoredTurn } from './turn-progress.ts';
import { TURN } from './turns.ts';
import { unknownUser } from './users.ts';

export interface ConversationRow {
  id: string;
  personaKey: string;
  userId: string;
  userName: string | null;
  paused: boolean;
  openers: boolean | null;
  pace: Pace | null;
  context: string | null;
  metadata: Metadata;
  /** The last number given to one of its events or messages. */
  seq: number;
  inboundMetadata: Metadata;
  failedTurnId: string | null;
  createdAt: Instant;
  lastActivityAt: Instant;
  lastMessageAt: Instant | null;
  lastReplyAt: Instant | null;
  disclosedAt: Instant | null;
  /** Of the newest message that the `safety` model has seen. */
  screenedSeq: number;
  /** Of the newest message that was answered with crisis resources. */
  flaggedSeq: number;
  /** The user's messages in the latest minute that had any. */
  minute: number;
  minuteCount: number;
  /** How many replies in a row were answered promptly. */
  streak: number;
  lastInboundAt: Instant | null;
  openerCount: OpenerCount;
  /** The watermark of sleep: the facts and the summary cover the messages up to it. */
  sleptSeq: number;
  sleepAt: Instant | null;
  /** How many times in a row sleep has failed at the watermark. */
  sleepFailures: number;
  summary: string | null;
  /** How often something was forgotten. A write after a model call stops if it has moved. */
  forgettings: number;
  /** What a search of its messages costs, counted in terms. */
  searchSize: number;
}

/** A conversation with all that a transition depends on. */
export interface Snapshot {
  conversation: ConversationRow;
  /** It counts as paused while the fleet is. */
  persona: Omit<PersonaRow, 'routine' | 'metadata'>;
  user: User;
  life: Life;
  turn: Turn | null;
  /** Of the open turn's step. */
  revision: number | null;
}

// Every writer of a conversation starts with one of these two. Each only locks: a statement that had to wait still
// sees the other tables as they were before, so reading is left to the next one.
const PERSONA_LOCK = 'hashtextextended(persona_key, 0)';
const SHARE_PERSONA = `pg_advisory_xact_lock_shared(${FLEET_LOCK}) as fleet, pg_advisory_xact_lock_shared(${PERSONA_LOCK})`;

/** A conversation's id, or its persona's and user's. */
export type Address = string | { personaId: string; userId: string };

/** One statement for each form of address, whose values start at `place`. */
function addressed(
  place: number,
  text: (where: string) => string,
): (sql: Sql, address: Address, ...first: unknown[]) => Promise<unknown[]> {
  const byId = mergeableRead(text(`c.id = $${place}`));
  const byPair = mergeableRead(
    text(`c.persona_key = (select key from personas where id = $${place}) and c.user_id = $${place + 1}`),
  );
  return (sql, address, ...first) =>
    typeof address === 'string'
      ? sql.query(byId, [...first, address])
      : sql.query(byPair, [...first, address.personaId, address.userId]);
}

const lock = addressed(
  1,
  (where) => `select id, ${SHARE_PERSONA} from conversations c where ${where} for no key update`,
);
const tryLock = addressed(
  1,
  (
    where,
  ) => `select case when pg_try_advisory_xact_lock_shared(${FLEET_LOCK}) and pg_try_advisory_xact_lock_shared(${PERSONA_LOCK})
    then id end as id from conversations c where ${where} for no key update skip locked`,
);

/** Gives its id, if there is one. */
export async function lockConversation(sql: Sql, address: Address): Promise<string | undefined> {
  const [row] = (await (sql.share ? tryLock : lock)(sql, address)) as { id: string | null }[];
  const id = row?.id ?? undefined;
  sql.share?.(id);
  return id;
}

/** Makes a conversation and locks it, or locks the one that was made meanwhile. Undefined: no such persona. */
export async function makeConversation(
  sql: Sql,
  { personaId, userId }: Exclude<Address, string>,
  id: string,
  now: Instant,
): Promise<string | undefined> {
  const [persona] = await sql.query<{ personaKey: string }>(
    `select persona_key, ${SHARE_PERSONA} from (select key as persona_key from personas where id = $1) p`,
    [personaId],
  );
  if (!persona) return undefined;
  const [made] = await sql.query<{ id: string }>(
    `insert into conversations (id, persona_key, user_id, created_at, last_activity_at)
     select $1, key, $3, $4, $4 from personas where key = $2
     on conflict (persona_key, user_id) do update set seq = conversations.seq returning id`,
    [id, persona.personaKey, userId, now],
  );
  return made?.id;
}

const CHANGING_FIELDS = `userName paused:bool openers:bool pace context metadata:jsonb seq:bigint inboundMetadata:jsonb failedTurnId
  lastActivityAt:bigint lastMessageAt:bigint lastReplyAt:bigint disclosedAt:bigint screenedSeq:bigint flaggedSeq:bigint minute:int
  minuteCount:int streak:int lastInboundAt:bigint openerCount:jsonb sleptSeq:bigint sleepAt:bigint summary forgettings:int
  searchSize:bigint sleepFailures:int`;

const SNAPSHOT = `select
    ${columnsOf(`id personaKey userId createdAt ${CHANGING_FIELDS}`, 1).as('conversation', 'c')},
    ${PERSONA_IN_SNAPSHOT.as('persona', 'p')}, p.paused or (select paused from fleet) as "persona.paused",
    ${columnsOf('id name timezone locale country minor', 1).as('user', 'u')},
    ${TURN.as('turn', 't')},
    ${lifeColumns('c.id')},
    (select revision from steps where subject = c.id and ${IS_TURN_STEP}) as revision
  from conversations c cross join lateral (select * from personas where key = c.persona_key limit 1) p
    left join lateral (select * from users where id = c.user_id limit 1) u on true
    left join lateral (select * from turns where conversation_id = c.id and is_open limit 1) t on true`;

const snapshot = addressed(4, (where) => `${SNAPSHOT} where ${where}`);

export async function loadSnapshot(sql: Sql, address: Address, now: Instant): Promise<Snapshot | undefined> {
  type Row = LifeColumns & Omit<Snapshot, 'life' | 'user'> & { user: User | null };
  const [row] = (await snapshot(sql, address, ...lifeWindow(now))) as Row[];
  if (!row) return undefined;
  const { conversation, persona, user, revision } = row;
  const turn = row.turn && fromStoredTurn(row.turn);
  return { conversation, persona, user: user ?? unknownUser(conversation.userId), life: toLife(row), turn, revision };
}

export async function findConversation(sql: Sql, id: string): Promise<ConversationRow | undefined> {
  return (await sql.query<ConversationRow>('select * from conversations where id = $1', [id]))[0];
}

const CHANGING = columnsOf<ConversationRow>(CHANGING_FIELDS, 2);

const UPDATE = mergeable(
  `update conversations set (${CHANGING.names}) = (${CHANGING.places}) from given where ${lookUp('id', '$1')}`,
);

export async function updateConversation(sql: Sql, row: ConversationRow): Promise<void> {
  await sql.query(UPDATE, [row.id, ...CHANGING.of(row)]);
}

export interface ListedConversation extends ConversationRow {
  personaId: string;
  life: Life;
  lastMessage: MessageRow | null;
}

export interface ConversationFilter extends Reach {
  personaId?: string | undefined;
  before?: [Instant, string] | undefined;
}

export async function listConversations(
  sql: Sql,
  filter: ConversationFilter,
  now: Instant,
  limit: number,
): Promise<ListedConversation[]> {
  const where = new Conditions([...lifeWindow(now), limit])
    .add('c.id = ?', filter.conversationId)
    .add('p.id = ?', filter.personaId)
    .add('p.id = any(?)', filter.personaIds)
    .add('c.user_id = ?', filter.userId)
    .add('(c.last_activity_at, c.id) < (?, ?)', ...(filter.before ?? []));
  const rows = await sql.query<ConversationRow & LifeColumns & { personaId: string; lastMessage: object | null }>(
    `select c.*, p.id as persona_id, ${lifeColumns('c.id')},
       (select to_jsonb(m) from messages m where conversation_id = c.id and status <> 'undelivered'
        order by at desc, seq desc limit 1) as last_message
     from conversations c join personas p on p.key = c.persona_key where ${where}
     order by c.last_activity_at desc, c.id desc limit $4`,
    where.values,
  );
  return rows.map((row) => ({ ...row, life: toLife(row), lastMessage: row.lastMessage && camel(row.lastMessage) }));
}

/** Their messages, turns, events and deliveries go with them. */
export async function deleteConversations(sql: Sql, ids: string[]): Promise<number> {
  const rows = await sql.query('delete from conversations where id = any($1) returning 1', [ids]);
  // A conversation's steps are under its id, or under its id, a dot and more.
  await sql.query(
    `delete from steps using unnest($1::text[]) id where subject >= id collate "C" and subject < (id || '/') collate "C"`,
    [ids],
  );
  return rows.length;
}
