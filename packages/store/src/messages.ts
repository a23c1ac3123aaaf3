import { type Instant, LIMITS, type Message, type Receipt } from '@kith/contracts';
import { listColumns } from './database/columns.ts';
import { Conditions } from './database/conditions.ts';
import type { Sql } from './database/database.ts';
import { mergeableRead, mergeableWrite } from './database/mergeable.ts';
import type { ReactionSummary } from './reactions.ts';
import { attachmentsWithin, isNearStart } from './shortening.ts';

/** Who wrote a room's line, and for whom. In a direct chat, all but `replyTo` are null. */
export interface Speaker {
  /** Who wrote a user's line, or whom a notice is for. */
  userId: string | null;
  personaId: string | null;
  /** The name that the writer went by at the time. */
  speakerName: string | null;
  /** The id of the message that it answers. */
  replyTo: string | null;
}

export const NO_SPEAKER: Speaker = { userId: null, personaId: null, speakerName: null, replyTo: null };

interface Addressees {
  /** The ids of those whom a room's line was judged to be for. Imported lines, and a direct chat's, have null. */
  toPersonas: string[] | null;
  toUsers: string[] | null;
}

export const SPEAKER = 'user_id, persona_id, speaker_name, reply_to';

export interface MessageRow
  extends Omit<Message, 'userId' | 'at' | 'readAt' | 'editedAt' | 'reactions' | 'reactionCounts'>,
    Speaker,
    Addressees {
  conversationId: string;
  seq: number;
  at: Instant;
  readAt: Instant | null;
  editedAt: Instant | null;
  /** A deleted message keeps a hidden row with no content, so that its turn settles it and its client id stays taken. */
  deletedAt: Instant | null;
  /** A turn has settled it, and a later one has been given it to answer again. */
  wasSettled: boolean;
  context: string | null;
  digest: string | null;
  receipt: Receipt | null;
  /** The variant under which a model wrote the bubble. */
  variant: string | null;
  reactionSummary: ReactionSummary | null;
  /** It is false for imported history, and for what the user of a direct chat wrote. */
  countsAsUnread: boolean;
}

/** A message with its search terms, which are written and never read back. */
export type IndexedMessage = MessageRow & { terms: number[] };

const MESSAGE = listColumns<MessageRow>({
  id: 'text',
  conversationId: 'text',
  seq: 'bigint',
  at: 'bigint',
  author: 'text',
  kind: 'text',
  text: 'text',
  attachments: 'jsonb',
  context: 'text',
  metadata: 'jsonb',
  status: 'text',
  readAt: 'bigint',
  editedAt: 'bigint',
  deletedAt: 'bigint',
  wasSettled: 'bool',
  turnId: 'text',
  clientId: 'text',
  digest: 'text',
  receipt: 'jsonb',
  variant: 'text',
  userId: 'text',
  personaId: 'text',
  speakerName: 'text',
  replyTo: 'text',
  toPersonas: 'text[]',
  toUsers: 'text[]',
  reactionSummary: 'jsonb',
  countsAsUnread: 'bool',
});

const SELECT = `select ${MESSAGE.names} from messages`;

const INSERT = mergeableWrite(
  { key: 2 },
  `insert into messages (terms, ${MESSAGE.names}) select $1::int[], ${MESSAGE.parameters(2)} from given`,
);

export async function insertMessage(sql: Sql, message: IndexedMessage): Promise<void> {
  await sql.query(INSERT, [message.terms, ...MESSAGE.valuesOf(message)]);
}

export async function insertMessages(sql: Sql, messages: IndexedMessage[]): Promise<void> {
  // Postgres reads an array's text several times faster than a list of JSON numbers.
  const rows = messages.map((message) => ({ ...MESSAGE.recordOf(message), terms: `{${message.terms}}` }));
  await sql.query(
    `insert into messages (terms, ${MESSAGE.names}) select terms, ${MESSAGE.names} from jsonb_populate_recordset(null::messages, $1)`,
    [JSON.stringify(rows)],
  );
}

/** A client id with the user or the persona that it belongs to in a room. */
export interface WritersClientId {
  clientId: string;
  userId?: string | null | undefined;
  personaId?: string | null | undefined;
}

/** Gives the SQL condition that matches the `messages_by_writers_client_id` index. */
const hasClientId = (clientId: string, userId: string, personaId: string): string =>
  `conversation_id = $1 and client_id = ${clientId}
   and coalesce(user_id, '') = ${userId} and coalesce(persona_id, '') = ${personaId}`;

export function findAllByClientId(sql: Sql, conversationId: string, ids: WritersClientId[]): Promise<MessageRow[]> {
  return sql.query(
    `select m.* from unnest($2::text[], $3::text[], $4::text[]) wanted (client, of_user, of_persona),
       lateral (${SELECT} where ${hasClientId('client', 'of_user', 'of_persona')} limit 1) m`,
    [
      conversationId,
      ids.map(({ clientId }) => clientId),
      ids.map(({ userId }) => userId ?? ''),
      ids.map(({ personaId }) => personaId ?? ''),
    ],
  );
}

/** Holds for a message that a model may read as a part of the chat. */
export const IS_READABLE = "author <> 'system' and status <> 'undelivered' and not hidden";

const SLEEP_READS = `conversation_id = $1 and ${IS_READABLE}`;

/** Gives the columns of a message, with another column's value as its `seq`. */
const placedAt = (column: string): string => MESSAGE.names.replace(/\bseq\b/, `${column} as seq`);

/**
 * Lists the messages after `seq` that sleep may read, oldest first. One that it must read again comes with a later `seq`
 * than its own. Long descriptions are cut, and end the list early.
 */
export function messagesAfter(sql: Sql, conversationId: string, seq: number, limit: number): Promise<MessageRow[]> {
  return sql.query(
    `select ${MESSAGE.names.replace('attachments', `${attachmentsWithin(String(LIMITS.text))} as attachments`)}
     from (select *, ${isNearStart('(order by seq rows unbounded preceding)')} as is_near from (
         (select ${MESSAGE.names} from messages where ${SLEEP_READS} and seq > $2 order by seq limit $3) union all
         (select ${placedAt('reread_seq')} from messages where ${SLEEP_READS} and reread_seq > $2 order by reread_seq limit $3)) unread
       order by seq limit $3) m
     where is_near order by seq`,
    [conversationId, seq, limit],
  );
}

export async function findMessageEvenIfDeleted(sql: Sql, id: string): Promise<MessageRow | undefined> {
  return (await sql.query<MessageRow>(`${SELECT} where id = $1`, [id]))[0];
}

export async function findMessage(sql: Sql, id: string): Promise<MessageRow | undefined> {
  const message = await findMessageEvenIfDeleted(sql, id);
  return message?.deletedAt === null ? message : undefined;
}

const BY_CLIENT_ID = mergeableRead(`${SELECT} where ${hasClientId('$2', '$3', '$4')} limit 1`);

export async function findByClientId(
  sql: Sql,
  conversationId: string,
  { clientId, userId, personaId }: WritersClientId,
): Promise<MessageRow | undefined> {
  return (await sql.query<MessageRow>(BY_CLIENT_ID, [conversationId, clientId, userId ?? '', personaId ?? '']))[0];
}

/** The SQL for the label that `labelledDescription` puts before what Kith saw in a picture or read in a document. */
const LABEL = `case when perception is distinct from 'done' or "mediaType" ~ '^(audio|video)/' then ''
  when "mediaType" like 'image/%' then '[In a picture that was sent] ' else '[In a document that was sent] ' end`;

/**
 * The SQL for a message's text followed by its attachments' descriptions. The whole is cut at twice the limit of a
 * text.
 */
export const WHOLE_TEXT = `case when attachments = '[]' then text else left(concat_ws(E'\\n', nullif(text, ''),
    (select string_agg(${LABEL} || left(description, ${LIMITS.text}), E'\\n')
     from jsonb_to_recordset(attachments) as a (description text, perception text, "mediaType" text))),
  ${2 * LIMITS.text}) end`;

/** Gives the texts of messages. `editedSeq` is the conversation's `seq` at the last edit, or 0. */
export function wholeTextsOf(sql: Sql, ids: string[]): Promise<{ id: string; text: string; editedSeq: number }[]> {
  return sql.query(
    `select id, coalesce(edited_seq, 0) as edited_seq, ${WHOLE_TEXT} as text from messages where id = any($1)`,
    [ids],
  );
}

/** Holds for a user's message that was posted, and not imported. A room's has addressees in place of a turn. */
export const IS_POSTED = "author = 'user' and (turn_id is not null or to_personas is not null)";

/**
 * Lists the users' messages after `seq`, and up to `through`, for screening. An edited one comes with the `seq` of its edit.
 * Imported and hidden ones are left out, unless a user has edited them.
 */
export function inboundAfter(
  sql: Sql,
  conversationId: string,
  seq: number,
  limit: number | null,
  through = Number.MAX_SAFE_INTEGER,
): Promise<MessageRow[]> {
  return sql.query(
    `(${SELECT} where conversation_id = $1 and seq > $2 and seq <= $4 and ${IS_POSTED} and not hidden and edited_seq is null
       order by seq limit $3)
     union all (select ${placedAt('edited_seq')} from messages where conversation_id = $1 and edited_seq > $2 and edited_seq <= $4
       and author = 'user' and deleted_at is null order by edited_seq limit $3)
     order by seq limit $3`,
    [conversationId, seq, limit, through],
  );
}

export async function markUndelivered(sql: Sql, id: string): Promise<void> {
  await sql.query("update messages set status = 'undelivered' where id = $1", [id]);
}

export interface MessageFilter {
  /** A room's notices for other users are left out, and only this user's own client ids are found. */
  readerId?: string | undefined;
  clientId?: string | undefined;
  externalId?: string | undefined;
}

export function listMessages(
  sql: Sql,
  conversationId: string,
  order: 'asc' | 'desc',
  past: [Instant, number] | undefined,
  limit: number,
  { readerId, clientId, externalId }: MessageFilter = {},
): Promise<MessageRow[]> {
  const [beyond, edge] = order === 'asc' ? ['>', -1] : ['<', Number.MAX_SAFE_INTEGER];
  // Both look-ups keep to the conversation. The outer query then leaves it out, or it could walk all its messages.
  const where = new Conditions([conversationId, ...(past ?? [edge, edge]), limit, readerId ?? null])
    .also((clientId ?? externalId) === undefined ? 'conversation_id = $1' : 'true')
    .add(
      `id = any(array(select id from messages where conversation_id = $1 and client_id = ?
         and ($5::text is null or user_id = $5)))`,
      clientId,
    )
    .add(
      'id = any(array(select message_id from external_ids where conversation_id = $1 and external_id = ?))',
      externalId,
    );
  return sql.query(
    `${SELECT} where ${where} and (at, seq) ${beyond} ($2, $3) and deleted_at is null
       and ($5::text is null or author <> 'system' or user_id is null or user_id = $5)
     order by at ${order}, seq ${order} limit $4`,
    where.values,
  );
}
