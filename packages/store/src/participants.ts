// What a conversation keeps about each user and each persona in it. A direct chat has one of each. In a room,
// a user's row belongs to the room, and a persona's to its seat.
import type { Instant } from '@kith/contracts';
import type { BubbleMedia, OpenerCount } from '@kith/core';
import { listColumns } from './database/columns.ts';
import type { Sql } from './database/database.ts';
import { lookUp } from './database/look-up.ts';
import { mergeableRead, mergeableWrite } from './database/mergeable.ts';
import { isInRoom } from './seats.ts';

export interface UserParticipant {
  readonly userId: string;
  /** The name that the user goes by in this conversation. */
  readonly name: string | null;
  readonly lastInboundAt: Instant | null;
  /** When the user was last told that the persona is an AI. */
  readonly disclosedAt: Instant | null;
  /** The latest minute in which the user wrote, counted from 1970, and how many messages that minute had. */
  readonly minute: number;
  readonly minuteCount: number;
  /** The latest UTC day on which the user wrote, counted from 1970, and how many messages that day had. */
  readonly day: number;
  readonly dayCount: number;
  /** How many of those were taken past the tier's limit, because they signal a crisis. */
  readonly dayCrises: number;
  /** How many replies in a row the user has answered within moments, as a bot would. */
  readonly streak: number;
  /** Whether a persona may write first. Null leaves it to the persona's setting. */
  readonly openers: boolean | null;
  /** How often openers were turned off. An opt-out overrules any consent from before it. */
  readonly optOuts: number;
  /** The user has read the messages up to this `seq`. */
  readonly readSeq: number;
}

/** Gives the row of a user who has not written yet. */
export function newUserParticipant(userId: string): UserParticipant {
  const rates = { minute: 0, minuteCount: 0, day: 0, dayCount: 0, dayCrises: 0, streak: 0 };
  return {
    userId,
    name: null,
    lastInboundAt: null,
    disclosedAt: null,
    openers: null,
    optOuts: 0,
    readSeq: 0,
    ...rates,
  };
}

/** What a persona has sent in a chat besides text. */
export interface SentMedia {
  /** The latest UTC day on which it made or sent any, counted from 1970, and how many of each kind that day had. */
  day?: number;
  counts?: Partial<Record<BubbleMedia['kind'], number>>;
  /** The files of the gallery pictures that it has sent, the latest last. */
  pictures?: string[];
}

export interface PersonaParticipant {
  readonly personaKey: string;
  readonly lastReplyAt: Instant | null;
  readonly openerCount: OpenerCount;
  readonly sentMedia: SentMedia;
  /** The `seq` at which the history in its last prompt began. */
  readonly shownFromSeq: number;
  /** In a room, the `seq` at which its model last refused a prompt. Its prompts show no history up to there. */
  readonly refusedSeq: number;
  /** A snapshot has null here if the persona no longer has the variant. */
  readonly variant: string | null;
}

/** The engine changes these rows only in its `conversation/state` folder. */
export interface Participants {
  readonly user: UserParticipant;
  readonly persona: PersonaParticipant;
  /** A direct chat's user has lines in some room too. */
  readonly hasRoomLines?: boolean | undefined;
}

export const USER_PARTICIPANT = listColumns<UserParticipant>({
  userId: 'text',
  name: 'text',
  lastInboundAt: 'bigint',
  disclosedAt: 'bigint',
  minute: 'int',
  minuteCount: 'int',
  day: 'int',
  dayCount: 'int',
  dayCrises: 'int',
  streak: 'int',
  openers: 'bool',
  optOuts: 'int',
  readSeq: 'bigint',
});

export const PERSONA_PARTICIPANT = listColumns<PersonaParticipant>({
  personaKey: 'text',
  lastReplyAt: 'bigint',
  openerCount: 'jsonb',
  sentMedia: 'jsonb',
  shownFromSeq: 'bigint',
  refusedSeq: 'bigint',
  variant: 'text',
});

/** `|| ''` rules out the index on `user_id`, with which Postgres would go through all the conversations of that user. */
const UPDATE_USER = mergeableWrite(
  { key: 1 },
  `update user_participants set (${USER_PARTICIPANT.names}) = (${USER_PARTICIPANT.parameters(3)})
  from given where ${lookUp('conversation_id', '$1')} and user_id || '' = $2`,
);

/** A room may have any number of users, so there the whole key is looked up. */
const UPDATE_ROOM_USER = `update user_participants set (${USER_PARTICIPANT.names}) = (${USER_PARTICIPANT.parameters(3)})
  where conversation_id = $1 and user_id = $2`;

export async function updateUserParticipant(sql: Sql, conversationId: string, row: UserParticipant): Promise<void> {
  const statement = isInRoom(conversationId) ? UPDATE_ROOM_USER : UPDATE_USER;
  await sql.query(statement, [conversationId, row.userId, ...USER_PARTICIPANT.valuesOf(row)]);
}

const UPDATE_PERSONA = mergeableWrite(
  { key: 1 },
  `update persona_participants set (${PERSONA_PARTICIPANT.names}) = (${PERSONA_PARTICIPANT.parameters(3)})
  from given where ${lookUp('conversation_id', '$1')} and persona_key || '' = $2`,
);

export async function updatePersonaParticipant(
  sql: Sql,
  conversationId: string,
  row: PersonaParticipant,
): Promise<void> {
  await sql.query(UPDATE_PERSONA, [conversationId, row.personaKey, ...PERSONA_PARTICIPANT.valuesOf(row)]);
}

const THIS_MINUTE = mergeableRead(
  'select coalesce(sum(minute_count), 0) as count from user_participants where user_id = $1 and minute = $2::int',
);

/** Counts the messages that a user has sent in this minute, in all conversations. */
export async function messagesThisMinute(sql: Sql, userId: string, minute: number): Promise<number> {
  const [row] = await sql.query<{ count: number }>(THIS_MINUTE, [userId, minute]);
  return row?.count ?? 0;
}

export interface SentOnDay {
  messages: number;
  crises: number;
}

const ON_DAY = mergeableRead(`select coalesce(sum(day_count), 0) as messages, coalesce(sum(day_crises), 0) as crises
  from user_participants where user_id = $1 and day = $2::int`);

/** Counts the messages that a user has sent on this day, in all conversations. */
export async function messagesOnDay(sql: Sql, userId: string, day: number): Promise<SentOnDay> {
  return (await sql.query<SentOnDay>(ON_DAY, [userId, day]))[0] as SentOnDay;
}

/** Tells whether any user has written to the persona since `since`. */
export async function hasInboundSince(sql: Sql, personaKey: string, since: Instant): Promise<boolean> {
  const rows = await sql.query(
    `select from conversations join user_participants on conversation_id = id
     where persona_key = $1 and last_inbound_at >= $2 limit 1`,
    [personaKey, since],
  );
  return rows.length > 0;
}
