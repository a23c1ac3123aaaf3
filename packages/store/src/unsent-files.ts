// A file that was made for a reply has a `discard` step until a message has it. These make that step due, so they never
// touch a file that is in use.
import type { DueStep, Instant } from '@kith/contracts';
import type { Sql } from './database/database.ts';
import { STEP_COLUMNS } from './steps.ts';

export function discardUnsentFiles(sql: Sql, fileIds: string[], now: Instant): Promise<DueStep[]> {
  return sql.query(
    `update steps set revision = nextval('revisions'), due_at = $2 where kind = 'discard' and subject = any($1)
     returning ${STEP_COLUMNS}`,
    [fileIds, now],
  );
}

/** Discards the files in the drafts of conversations and rooms that are about to be deleted. The sweep finds the steps. */
export async function discardFilesOfDrafts(sql: Sql, conversationIds: string[]): Promise<void> {
  await sql.query(
    `with seats as (select unnest($1::text[]) as id union select key || '-' || unnest(persona_keys) from rooms where key = any($1))
     update steps set revision = nextval('revisions'), due_at = 0 where kind = 'discard' and subject = any(array(
       select jsonb_path_query(progress::jsonb, 'strict $.**.fileId') #>> '{}' from turns
       where is_open and conversation_id = any(array(select id from seats))))`,
    [conversationIds],
  );
}
