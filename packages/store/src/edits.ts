// Changing and deleting stored messages. The caller has the conversation's lock.
import type { Instant } from '@kith/contracts';
import type { Sql } from './database/database.ts';

export async function saveEdit(sql: Sql, id: string, edit: { text: string; at: Instant; seq: number }): Promise<void> {
  const text = 'update messages set text = $2, edited_at = $3, edited_seq = $4 where id = $1';
  await sql.query(text, [id, edit.text, edit.at, edit.seq]);
}

/** Empties and hides messages, and deletes their reactions. Their rows keep who wrote them, their turn, and what a repeat of a client id needs. */
export async function blankMessages(sql: Sql, ids: string[], now: Instant): Promise<void> {
  await sql.query(
    `with unreacted as (delete from reactions where message_id = any($1))
     update messages set deleted_at = $2, hidden = true, text = '', attachments = '[]', context = null, metadata = '{}',
       speaker_name = null, reaction_summary = null, counts_as_unread = false where id = any($1)`,
    [ids, now],
  );
}

/** Has sleep read the first of these messages again, and the latest of the others. They take the places after `seq`. */
export async function markForRereading(sql: Sql, ids: string[], seq: number, most: number): Promise<number> {
  const rows = await sql.query(
    `update messages m set reread_seq = $2::bigint + n from (
       select id, row_number() over (order by seq) as n
       from (select id, seq from messages where id = any($1) and not hidden order by id = ($1::text[])[1] desc, seq desc limit $3) few) placed
     where m.id = placed.id returning 1`,
    [ids, seq, most],
  );
  return rows.length;
}
