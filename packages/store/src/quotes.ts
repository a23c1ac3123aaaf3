// A quote is the start of a message that a reply or a reaction refers to. It is read anew each time and never stored.
import type { Author } from '@kith/contracts';

export interface Quote {
  id: string;
  seq: number;
  author: Author;
  userId: string | null;
  personaId: string | null;
  speakerName: string | null;
  text: string;
}

const LONGEST_QUOTE = 200;

/** Large attachments are slow to unpack, so a quote only says that they are there. */
const WORDS = `coalesce(nullif(q.text, ''),
  case when pg_column_size(q.attachments) < 20000
    then coalesce(q.attachments->0->>'description', q.attachments->0->>'type') end, 'attachment')`;

/**
 * Gives the SQL for the quote of the message whose id is in `column`. It is null for a message that no model may see,
 * and for a room's notice to one user.
 */
export const quoteOf = (column: string): string =>
  `case when ${column} is not null then (
     select json_build_object('id', q.id, 'seq', q.seq, 'author', q.author, 'userId', q.user_id, 'personaId', q.persona_id,
       'speakerName', q.speaker_name,
       'text', left(${WORDS}, ${LONGEST_QUOTE}) || case when length(left(${WORDS}, ${LONGEST_QUOTE + 1})) > ${LONGEST_QUOTE} then '…' else '' end)
     from messages q where q.id = ${column} and not q.hidden and q.status <> 'undelivered'
       and (q.author <> 'system' or q.user_id is null)) end`;
