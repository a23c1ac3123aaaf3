// The notes of feedback, as the work of proposing a rule sees them.
import type { Feedback } from '@kith/contracts';
import type { Sql } from './database/database.ts';

/** A note is `new` until a model has found no rule in it, then `seen`. A `used` one is never shown to a model again. */
export type NoteState = 'new' | 'seen' | 'used';

export interface FeedbackNote {
  /** The id of its feedback. */
  id: string;
  rating: Feedback['rating'];
  text: string;
  state: NoteState;
}

/** Notes are chosen among this many of the newest, so the cost does not grow with those that never agreed. */
const CANDIDATES = 500;

/** Lists a persona's unused notes, newest first, with one for each reply. A note on a hidden message is left out. */
export function unusedNotes(
  sql: Sql,
  personaKey: string,
  most: { inAll: number; ofConversation: number },
): Promise<FeedbackNote[]> {
  return sql.query(
    `with newest as (
       select id, message_id, conversation_id, rating, note, note_state, at from feedback
       where persona_key = $1 and note_state <> 'used' order by at desc, id desc limit ${CANDIDATES}),
     by_reply as (
       select distinct on (coalesce(m.turn_id, m.id)) f.* from newest f join messages m on m.id = f.message_id
       where not m.hidden order by coalesce(m.turn_id, m.id), f.at desc, f.id desc)
     select id, rating, note as text, note_state as state
     from (select *, row_number() over (partition by conversation_id order by at desc, id desc) as place from by_reply) placed
     where place <= $3 order by at desc, id desc limit $2`,
    [personaKey, most.inAll, most.ofConversation],
  );
}

/** Locks those of these notes that are still as they were read, on a message that is not hidden. Gives their ids. */
export async function lockNotes(sql: Sql, notes: FeedbackNote[]): Promise<string[]> {
  const rows = await sql.query<{ id: string }>(
    `select f.id from unnest($1::text[], $2::text[]) as asked (id, note)
       join feedback f on f.id = asked.id and f.note = asked.note join messages m on m.id = f.message_id
     where not m.hidden for update of f`,
    [notes.map(({ id }) => id), notes.map(({ text }) => text)],
  );
  return rows.map(({ id }) => id);
}

export async function markNotes(sql: Sql, ids: string[], state: NoteState): Promise<void> {
  await sql.query('update feedback set note_state = $2 where id = any($1)', [ids, state]);
}

/** Who wrote a note, and what else they wrote. */
export interface NoteAuthor {
  userId: string;
  names: string[];
  /** The note, the better reply, and the user's messages just before and after the rated one. */
  texts: string[];
}

const userTexts = (side: '<' | '>', order: 'asc' | 'desc', limit: number): string =>
  `array(select left(text, 4000) from messages
    where conversation_id = c.id and seq ${side} m.seq and author = 'user' and deleted_at is null
    order by seq ${order} limit ${limit})`;

export async function findNoteAuthor(sql: Sql, feedbackId: string): Promise<NoteAuthor | undefined> {
  const [row] = await sql.query<NoteAuthor>(
    `select c.user_id,
       to_jsonb(array(select name from users where id = c.user_id and name is not null
         union select name from user_participants where conversation_id = c.id and name is not null)) as names,
       to_jsonb(array_remove(array[f.note, f.better], null) || ${userTexts('<', 'desc', 4)} || ${userTexts('>', 'asc', 2)}) as texts
     from feedback f join messages m on m.id = f.message_id join conversations c on c.id = f.conversation_id where f.id = $1`,
    [feedbackId],
  );
  return row;
}
