// The messages that a prompt shows as the chat so far.
import { LIMITS } from '@kith/contracts';
import type { Sql } from './database/database.ts';
import { mergeableRead } from './database/mergeable.ts';
import { type MessageRow, SPEAKER, type Speaker } from './messages.ts';
import { type Quote, quoteOf } from './quotes.ts';
import { ATTACHMENTS_BY_AGE, attachmentsWithin, shortened } from './shortening.ts';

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
