// Taking a message's old text out of the event log. The caller has the conversation's lock.
import type { DueStep, Instant } from '@kith/contracts';
import type { Sql } from './database/database.ts';
import { BLANK_EVENT } from './events.ts';
import type { MessageRow } from './messages.ts';
import { dropDeliveries } from './room-events.ts';

export interface TellingEvent {
  ordinal: number;
  data: { text?: string };
}

/**
 * Lists the events that have a message's content. The first was made in the same millisecond as the message, so its id
 * begins with `idStart`. The `changes_of_message` index finds the later ones.
 */
export function eventsWithContentOf(
  sql: Sql,
  { id, conversationId }: Pick<MessageRow, 'id' | 'conversationId'>,
  idStart: string,
): Promise<TellingEvent[]> {
  return sql.query(
    `select ordinal, data from events where id > $3 and id < $3 || '~' and conversation_id || '' = $1
       and type in ('message.received', 'message.sent', 'room.message.received', 'room.message.sent') and data->>'messageId' = $2
     union all select ordinal, data from events where data->>'messageId' = $2
       and type in ('message.edited', 'message.perceived', 'room.message.edited', 'room.message.perceived')
     order by ordinal`,
    [conversationId, id, idStart],
  );
}

export function reactionEventsOf(sql: Sql, messageId: string): Promise<{ ordinal: number }[]> {
  return sql.query(
    "select ordinal from events where data->>'messageId' = $1 and type in ('message.reacted', 'room.message.reacted')",
    [messageId],
  );
}

/** Takes events out of every list, and ends their deliveries. Each leaves a row with only its id and its position. */
export async function blankEvents(
  sql: Sql,
  conversationId: string,
  ordinals: number[],
  now: Instant,
): Promise<DueStep[]> {
  // A worker locks its step and then its delivery. This commit's new events lock the step too, so it must come first here.
  await sql.query(
    `select from steps where kind = 'deliver' and subject = any(array(select id || '.' || $1 from endpoints))
     order by subject for update`,
    [conversationId],
  );
  const due = await dropDeliveries(sql, ordinals, now);
  await sql.query(
    `update events set type = '${BLANK_EVENT}', data = '{}', persona_key = null, conversation_id = null where ordinal = any($1)`,
    [ordinals],
  );
  return due;
}
