import type { Instant, Metadata, Pace, Visibility } from '@kith/contracts';
import type { Life } from '@kith/core';
import { camel } from './database/camel.ts';
import { type Columns, listColumns } from './database/columns.ts';
import { Conditions } from './database/conditions.ts';
import type { Sql } from './database/database.ts';
import { lookUp } from './database/look-up.ts';
import { mergeableWrite } from './database/mergeable.ts';
import { type LifeColumns, lifeColumns, lifeWindow, toLife } from './lives.ts';
import type { MessageRow } from './messages.ts';
import { unreadAfter } from './unread.ts';

/**
 * A direct chat is found by its persona and its user. Their own state is in `participants.ts`. A room has neither, and a
 * seat in a room has only its persona.
 */
interface Identity {
  id: string;
  personaKey: string | null;
  userId: string | null;
  createdAt: Instant;
}

interface Settings {
  paused: boolean;
  /** The persona paused the conversation, to hand it to a human. */
  handedOff: boolean;
  pace: Pace | null;
  context: string | null;
  metadata: Metadata;
}

interface Transcript {
  /** The last number that was given to one of the conversation's events or messages. */
  seq: number;
  lastActivityAt: Instant;
  lastMessageAt: Instant | null;
  /** The metadata of the newest inbound message, which events repeat. */
  inboundMetadata: Metadata;
  /** The failed turn that still has unsettled messages, until a retry or the next turn adopts them. */
  failedTurnId: string | null;
  /** What a search of the messages costs, counted in terms. */
  searchSize: number;
  /** How many stories are running here. */
  openRuns: number;
}

export interface ScreeningState {
  /** The `seq` of the newest message that the `safety` model has seen. */
  screenedSeq: number;
  /** The `seq` of the newest message that was answered with crisis resources. */
  flaggedSeq: number;
}

export interface SleepState {
  /** The facts and the summary cover the messages up to this `seq`. */
  sleptSeq: number;
  sleepAt: Instant | null;
  /** How many times in a row sleep has failed on the messages after `sleptSeq`. */
  sleepFailures: number;
  summary: string | null;
  /** How often something was forgotten. Sleep drops its model's answer if this has changed during the call. */
  forgettings: number;
}

interface StateValues {
  /** The values that were set, which lie over the defaults of the persona's schema. Some may no longer fit it. */
  state: Metadata | null;
}

type MutableFields = Settings & Transcript & ScreeningState & SleepState & StateValues;

/** The engine changes the read-only fields only in its `conversation/state` folder. */
export type ConversationRow = Readonly<Identity & ScreeningState & SleepState & StateValues> & Settings & Transcript;

const MUTABLE_COLUMNS = {
  paused: 'bool',
  handedOff: 'bool',
  pace: 'text',
  context: 'text',
  metadata: 'jsonb',
  seq: 'bigint',
  lastActivityAt: 'bigint',
  lastMessageAt: 'bigint',
  inboundMetadata: 'jsonb',
  failedTurnId: 'text',
  searchSize: 'bigint',
  openRuns: 'int',
  screenedSeq: 'bigint',
  flaggedSeq: 'bigint',
  sleptSeq: 'bigint',
  sleepAt: 'bigint',
  sleepFailures: 'int',
  summary: 'text',
  forgettings: 'int',
  state: 'jsonb',
} satisfies Columns<MutableFields>;

export const CONVERSATION = listColumns<ConversationRow>({
  id: 'text',
  personaKey: 'text',
  userId: 'text',
  createdAt: 'bigint',
  ...MUTABLE_COLUMNS,
});

const MUTABLE = listColumns<MutableFields>(MUTABLE_COLUMNS);
const UPDATE = mergeableWrite(
  { key: 1 },
  `update conversations set (${MUTABLE.names}) = (${MUTABLE.parameters(2)}) from given where ${lookUp('id', '$1')}`,
);

export async function updateConversation(sql: Sql, row: ConversationRow): Promise<void> {
  await sql.query(UPDATE, [row.id, ...MUTABLE.valuesOf(row)]);
}

export async function findConversation(sql: Sql, id: string): Promise<ConversationRow | undefined> {
  return (await sql.query<ConversationRow>('select * from conversations where id = $1', [id]))[0];
}

export interface ListedConversation extends ConversationRow {
  personaId: string;
  userId: string;
  userName: string | null;
  openers: boolean | null;
  /** Null too if the persona no longer has the variant. */
  variant: string | null;
  stateSchema: Metadata | null;
  life: Life;
  lastMessage: MessageRow | null;
  unreadCount: number;
}

export interface ConversationFilter extends Visibility {
  personaId?: string | undefined;
  handedOff?: boolean | undefined;
  before?: [Instant, string] | undefined;
}

/** Lists direct chats, latest activity first. The page is chosen before anything is joined to it. */
export async function listConversations(
  sql: Sql,
  filter: ConversationFilter,
  now: Instant,
  limit: number,
): Promise<ListedConversation[]> {
  const where = new Conditions([...lifeWindow(now), limit])
    .add('c.id = ?', filter.conversationId)
    .add('c.persona_key = (select key from personas where id = ?)', filter.personaId)
    .add('c.persona_key in (select key from personas where id = any(?))', filter.personaIds)
    .add('c.user_id = ?', filter.userId)
    // The second test matches the condition of the `hand_offs` index.
    .add(`c.handed_off = ? and ${filter.handedOff ? 'c.handed_off' : 'true'}`, filter.handedOff)
    .add('(c.last_activity_at, c.id) < (?, ?)', ...(filter.before ?? []));
  const rows = await sql.query<
    Omit<ListedConversation, 'life' | 'lastMessage'> & LifeColumns & { lastMessage: object | null }
  >(
    `select c.*, p.id as persona_id, u.name as user_name, u.openers, p.state as state_schema, ${lifeColumns('c.id')},
       (select variant from persona_participants where conversation_id = c.id and p.variant_settings ? variant) as variant,
       (select to_jsonb(m) from messages m where conversation_id = c.id and status <> 'undelivered' and deleted_at is null
        order by at desc, seq desc limit 1) as last_message,
       ${unreadAfter('c.id', 'u.user_id', 'u.read_seq')} as unread_count
     from (select * from conversations c where user_id is not null and ${where} order by last_activity_at desc, id desc limit $4) c
       join personas p on p.key = c.persona_key join user_participants u on u.conversation_id = c.id
     order by c.last_activity_at desc, c.id desc`,
    where.values,
  );
  return rows.map((row) => ({ ...row, life: toLife(row), lastMessage: row.lastMessage && camel(row.lastMessage) }));
}

/** Deletes conversations with their participants, messages, turns, events, deliveries and steps. Gives how many. */
export async function deleteConversations(sql: Sql, ids: string[]): Promise<number> {
  // The ids of a room's seats, and the subjects of a conversation's steps, are its id alone or with "-" or "." and more.
  // "/" sorts right after those two, so each is one index range.
  const rows = await sql.query<{ isNamed: boolean }>(
    `delete from conversations c using unnest($1::text[]) named
     where c.id >= named collate "C" and c.id < (named || '/') collate "C" returning c.id = named as is_named`,
    [ids],
  );
  await sql.query(
    `delete from steps using unnest($1::text[]) id where subject >= id collate "C" and subject < (id || '/') collate "C"`,
    [ids],
  );
  return rows.filter(({ isNamed }) => isNamed).length;
}
