// What perceiving a file changes of its message. The caller of each change has the conversation's lock.
import type { Attachment } from '@kith/contracts';
import type { Sql } from './database/database.ts';
import type { MessageRow } from './messages.ts';

/** A user's message as perceiving reads it. A forgotten one is `hidden`. */
export type MessageWithFiles = Pick<
  MessageRow,
  'id' | 'seq' | 'at' | 'text' | 'attachments' | 'turnId' | 'userId' | 'metadata' | 'toPersonas'
> & { hidden: boolean };

export async function findMessageWithFiles(sql: Sql, id: string): Promise<MessageWithFiles | undefined> {
  const text =
    'select id, seq, at, text, attachments, turn_id, user_id, metadata, to_personas, hidden from messages where id = $1';
  return (await sql.query<MessageWithFiles>(text, [id]))[0];
}

export async function saveAttachments(sql: Sql, id: string, attachments: Attachment[]): Promise<void> {
  await sql.query('update messages set attachments = $2::jsonb where id = $1', [id, JSON.stringify(attachments)]);
}

export async function saveAddressees(sql: Sql, id: string, toPersonas: string[]): Promise<void> {
  await sql.query('update messages set to_personas = $2 where id = $1', [id, toPersonas]);
}
