// What a model is shown when it judges messages against the operator's policy.
import type { Sql } from './database/database.ts';
import type { HistoryLine } from './history.ts';
import { IS_READABLE, WHOLE_TEXT } from './messages.ts';

/** Lists the last messages before a `seq`, oldest first, with their attachments as a part of their text. */
export function linesBefore(sql: Sql, conversationId: string, seq: number, limit: number): Promise<HistoryLine[]> {
  return sql.query(
    `select id, seq, at, author, user_id, persona_id, speaker_name, reply_to, ${WHOLE_TEXT} as text, '[]'::jsonb as attachments
     from (select * from messages
       where conversation_id = $1 and seq < $2 and ${IS_READABLE}
       order by seq desc limit $3) m
     order by seq`,
    [conversationId, seq, limit],
  );
}
