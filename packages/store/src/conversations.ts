import type { Instant, Metadata, Pace, Reach, User } from '@kith/contracts';
import { type Life, type OpenerCount, TURN_STEPS, type Turn } from '@kith/core';
import { columnsOf } from './database/columns.ts';
import { Conditions } from './database/conditions.ts';
import { camel, type Sql } from './database/database.ts';
import { FLEET_LOCK } from './fleet.ts';
import { type LifeColumns, lifeColumns, lifeWindow, toLife } from './lives.ts';
import type { MessageRow } from './messages.ts';
import type { PersonaRow } from './personas.ts';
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
  summary: string | null;
  /** How often something was forgotten. A write after a model call stops if it has moved. */
  forgettings: number;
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
const SHARE_PERSONA = `pg_advisory_xact_lock_shared(${FLEET_LOCK}) as fleet, pg_advisory_xact_lock_shared(hashtextextended(persona_key, 0))`;

export async function lockConversation(sql: Sql, id: string): Promise<void> {
  await sql.query(`select ${SHARE_PERSONA} from conversations where id = $1 for no key update`, [id]);
}

/** Locks the conversation of a persona and a user, made with `newId` if there is none. Undefined: no such persona. */
export async function lockConversationOf(
  sql: Sql,
  personaId: string,
  userId: string,
  newId: () => string,
  now: Instant,
): Promise<string | undefined> {
  const [known] = await sql.query<{ id: string }>(
    `select id, ${SHARE_PERSONA} from conversations
     where persona_key = (select key from personas where id = $1) and user_id = $2 for no key update`,
    [personaId, userId],
  );
  if (known) return known.id;
  const [persona] = await sql.query<{ personaKey: string }>(
    `select persona_key, ${SHARE_PERSONA} from (select key as persona_key from personas where id = $1) p`,
    [personaId],
  );
  if (!persona) return undefined;
  const [made] = await sql.query<{ id: string }>(
    `insert into conversations (id, persona_key, user_id, created_at, last_activity_at)
     select $1, key, $3, $4, $4 from personas where key = $2
     on conflict (persona_key, user_id) do update set seq = conversations.seq returning id`,
    [newId(), persona.personaKey, userId, now],
  );
  return made?.id;
}

export async function loadSnapshot(sql: Sql, id: string, now: Instant): Promise<Snapshot | undefined> {
  type Row = LifeColumns & {
    conversation: object;
    persona: object;
    user: User | null;
    turn: object | null;
    revision: number | null;
  };
  const [row] = await sql.query<Row>(
    `select to_jsonb(c) as conversation, to_jsonb(p) - 'routine' - 'metadata' || (select jsonb_build_object('paused', p.paused or paused) from fleet) as persona,
       ${lifeColumns('c.id')},
       (select to_jsonb(u) from users u where id = c.user_id) as "user",
       (select to_jsonb(t) - 'recalled' from turns t where conversation_id = c.id and is_open) as turn,
       (select revision from steps where subject = c.id and kind = any($5)) as revision
     from conversations c join personas p on p.key = c.persona_key where c.id = $4`,
    [...lifeWindow(now), id, TURN_STEPS],
  );
  if (!row) return undefined;
  const { persona, turn, revision } = row;
  const conversation = camel<ConversationRow>(row.conversation);
  return {
    conversation,
    user: row.user ?? unknownUser(conversation.userId),
    persona: camel(persona),
    life: toLife(row),
    turn: turn && camel(turn),
    revision,
  };
}

export async function findConversation(sql: Sql, id: string): Promise<ConversationRow | undefined> {
  return (await sql.query<ConversationRow>('select * from conversations where id = $1', [id]))[0];
}

const CHANGING = columnsOf<ConversationRow>(
  `userName paused openers pace context metadata:json seq inboundMetadata:json failedTurnId lastActivityAt lastMessageAt
   lastReplyAt disclosedAt screenedSeq flaggedSeq minute minuteCount streak lastInboundAt openerCount:json
   sleptSeq sleepAt summary forgettings`,
  2,
);

export async function updateConversation(sql: Sql, row: ConversationRow): Promise<void> {
  await sql.query(`update conversations set (${CHANGING.names}) = (${CHANGING.places}) where id = $1`, [
    row.id,
    ...CHANGING.of(row),
  ]);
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
