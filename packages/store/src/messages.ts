import { type Instant, LIMITS, type Message, type Receipt } from '@kith/contracts';
import { adoptCues, markCuesRead, settleCues, UNSETTLED_CUES } from './cues.ts';
import { listColumns } from './database/columns.ts';
import type { Sql } from './database/database.ts';
import { type Mergeable, mergeableRead, mergeableWrite } from './database/mergeable.ts';
import { type Quote, quoteOf } from './quotes.ts';
import type { ReactionSummary } from './reactions.ts';
import { isSeat } from './seats.ts';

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

const SPEAKER = 'user_id, persona_id, speaker_name, reply_to';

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

/**
 * Tells whether the rows before this one in `window` have few enough attachments, which is many times what a prompt has
 * room for. Cutting descriptions means unpacking them, and that is slow for megabytes.
 */
const isNearStart = (window: string): string =>
  `sum(pg_column_size(attachments)) over ${window} - pg_column_size(attachments) < 250000`;

/** Far enough behind the newest message, a message only shows that it has attachments. Sleep still reads them. */
const ATTACHMENTS_BY_AGE = `case when pg_column_size(attachments) < 100 or ${isNearStart('newest')}
  then attachments else '[{"type": "attachment", "description": "…"}]' end`;

const SLEEP_READS = "conversation_id = $1 and author <> 'system' and status <> 'undelivered' and not hidden";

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

/** Gives the SQL that cuts a text to `most` characters, with an ellipsis in place of its middle. */
const shortened = (text: string, most: string): string =>
  `case when length(${text}) <= ${most} then ${text} else left(${text}, ${most} / 2) || '…' || right(${text}, ${most} / 2) end`;

/** Gives the SQL for a message's attachments, whose long descriptions share `room` characters. */
const attachmentsWithin = (room: string): string =>
  `case when attachments = '[]' then attachments else (
     select jsonb_agg(case when said is null then item else jsonb_set(item, '{description}', to_jsonb(${shortened('said', 'share')})) end order by n)
     from (select item, n, said, ${room} / greatest(1, count(*) filter (where octet_length(said) > ${room} / ${LIMITS.attachments}) over ())::int as share
       from jsonb_array_elements(attachments) with ordinality as listed (item, n), jsonb_extract_path_text(item, 'description') said) shared) end`;

const MARK_READ = mergeableWrite(
  { key: 1 },
  "update messages set status = 'read', read_at = $2::bigint from given where id = any($1::text[])",
);
const SETTLE = mergeableWrite(
  { key: 1 },
  "update messages set status = 'settled' from given where id = any($1::text[])",
);

const UNSETTLED = "conversation_id = $1 and status in ('received', 'read')";

/** A message that no turn has dealt with yet. In a room it may be another persona's. */
export type Unsettled = HistoryLine &
  Pick<MessageRow, 'clientId' | 'turnId' | 'readAt' | 'context'> & { hidden: boolean; wasSettled?: boolean };

/**
 * Moves a failed turn's messages to a new turn. Messages that a provider refused are hidden, since that turn and every
 * later one would otherwise be refused too.
 */
export async function adoptUnsettled(sql: Sql, seatId: string, turnId: string): Promise<void> {
  if (isSeat(seatId)) return adoptCues(sql, seatId, turnId);
  await sql.query(
    `update messages m set turn_id = $2,
       hidden = hidden or exists (select from turns where id = m.turn_id and id <> $2 and code = 'model_refused')
     where ${UNSETTLED}`,
    [seatId, turnId],
  );
}

export async function markRead(sql: Sql, seatId: string, ids: string[], now: Instant): Promise<void> {
  if (isSeat(seatId)) return markCuesRead(sql, seatId, ids, now);
  await sql.query(MARK_READ, [ids, now]);
}

export async function settleMessages(sql: Sql, seatId: string, ids: string[]): Promise<void> {
  if (isSeat(seatId)) return settleCues(sql, seatId, ids);
  await sql.query(SETTLE, [ids]);
}

/**
 * The characters that an unsettled message may keep. Any number of messages may wait, so only the newest get their full
 * room, and the oldest none.
 */
const ROOM_BY_AGE = `case when row_number() over newest <= 50 then $2::int
  when row_number() over newest <= 1000 then least($2::int, 400) else 0 end`;

const unsettledIn = (source: string): Mergeable =>
  mergeableRead(`select id, client_id, turn_id, read_at, hidden, was_settled, seq, at, author, ${SPEAKER},
    ${shortened('text', 'room')} as text, nullif(${shortened('context', 'room')}, '…') as context,
    ${attachmentsWithin('room')} as attachments, case when room > 0 then ${quoteOf('m.reply_to')} end as quote
  from (select id, client_id, turn_id, read_at, hidden, was_settled, seq, at, author, ${SPEAKER}, text, context, ${ATTACHMENTS_BY_AGE} as attachments,
      ${ROOM_BY_AGE} as room from ${source} window newest as (order by seq desc)) m order by seq`);

const UNSETTLED_IN_CHAT = unsettledIn(`messages where ${UNSETTLED}`);
const UNSETTLED_OF_SEAT = unsettledIn(UNSETTLED_CUES);

/**
 * Lists the unsettled messages of a direct chat or a seat, oldest first. Each has at most `room` characters of its text, and about as
 * many of its descriptions.
 */
export function unsettledMessages(sql: Sql, seatId: string, room = 2000): Promise<Unsettled[]> {
  return sql.query(isSeat(seatId) ? UNSETTLED_OF_SEAT : UNSETTLED_IN_CHAT, [seatId, room]);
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

export type HistoryLine = Pick<MessageRow, 'id' | 'seq' | 'at' | 'author' | 'text' | 'attachments'> &
  Speaker & { quote?: Quote | null };

const HISTORY =
  mergeableRead(`select id, seq, at, author, ${SPEAKER}, text, ${attachmentsWithin(String(LIMITS.text))} as attachments,
    ${quoteOf('m.reply_to')} as quote
  from (select id, seq, at, author, ${SPEAKER}, text, ${ATTACHMENTS_BY_AGE} as attachments from messages
    where conversation_id = $1 and status in ('settled', 'sent') and author <> 'system' and not hidden
    window newest as (order by at desc, seq desc rows unbounded preceding) order by at desc, seq desc limit $2::int) m
  order by at desc, seq desc`);

/** Lists the latest messages that were delivered or settled, oldest first. Long descriptions are cut. */
export async function recentHistory(sql: Sql, conversationId: string, limit: number): Promise<HistoryLine[]> {
  return (await sql.query<HistoryLine>(HISTORY, [conversationId, limit])).reverse();
}

/**
 * Lists the messages at these `seq` that a model may still see, oldest first. A prompt can skim thousands, so only the
 * newest 250 keep a long text whole.
 */
export function linesAt(sql: Sql, conversationId: string, seqs: number[]): Promise<Omit<HistoryLine, 'attachments'>[]> {
  return sql.query(
    `select id, seq, at, author, ${SPEAKER},
       case when row_number() over (order by at desc, seq desc) <= 250 then text else ${shortened('text', '400')} end as text
     from messages where conversation_id = $1 and seq = any($2::bigint[]) and not hidden order by at, seq`,
    [conversationId, seqs],
  );
}

/** Lists messages. With a `readerId`, it leaves out a room's notices for other users. */
export function listMessages(
  sql: Sql,
  conversationId: string,
  order: 'asc' | 'desc',
  past: [Instant, number] | undefined,
  limit: number,
  readerId?: string,
): Promise<MessageRow[]> {
  const [beyond, edge] = order === 'asc' ? ['>', -1] : ['<', Number.MAX_SAFE_INTEGER];
  return sql.query(
    `${SELECT} where conversation_id = $1 and (at, seq) ${beyond} ($2, $3) and deleted_at is null
       and ($5::text is null or author <> 'system' or user_id is null or user_id = $5)
     order by at ${order}, seq ${order} limit $4`,
    [conversationId, ...(past ?? [edge, edge]), limit, readerId ?? null],
  );
}
