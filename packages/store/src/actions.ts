import type { Approval, Instant, Metadata } from '@kith/contracts';
import { listColumns } from './database/columns.ts';
import type { Sql } from './database/database.ts';

/** What a draft knows of an action. A built-in one has no parameters here, and may have no description. */
export interface ActionOffer {
  id: string;
  name: string;
  description: string | null;
  parameters: Metadata | null;
  approval: Approval;
  expirySeconds: number;
}

export interface ActionRow extends ActionOffer {
  url: string | null;
  timeoutSeconds: number;
  secret: string | null;
  oldSecret: string | null;
  oldSecretUntil: Instant | null;
  toolServerId: string | null;
  toolName: string | null;
  safeToRepeat: boolean | null;
}

const ACTION = listColumns<ActionRow>({
  id: 'text',
  name: 'text',
  description: 'text',
  parameters: 'json',
  url: 'text',
  approval: 'text',
  expirySeconds: 'int',
  timeoutSeconds: 'int',
  secret: 'text',
  oldSecret: 'text',
  oldSecretUntil: 'bigint',
  toolServerId: 'text',
  toolName: 'text',
  safeToRepeat: 'bool',
});

export async function saveAction(sql: Sql, personaKey: string, action: ActionRow): Promise<void> {
  await sql.query(
    `insert into actions (persona_key, ${ACTION.names}) values ($1, ${ACTION.parameters(2)})
     on conflict (persona_key, name) do update set (${ACTION.names}) = (${ACTION.parameters(2)})`,
    [personaKey, ...ACTION.valuesOf(action)],
  );
}

export function actionsOf(sql: Sql, personaKey: string): Promise<ActionRow[]> {
  return sql.query(`select ${ACTION.names} from actions where persona_key = $1 order by name`, [personaKey]);
}

export async function findAction(sql: Sql, personaKey: string, name: string): Promise<ActionRow | undefined> {
  const text = `select ${ACTION.names} from actions where persona_key = $1 and name = $2`;
  return (await sql.query<ActionRow>(text, [personaKey, name]))[0];
}

/** Deletes an action, and tells whether it existed. The steps of its waiting calls fall due, so that those calls end. */
export async function deleteAction(sql: Sql, personaKey: string, name: string, now: Instant): Promise<boolean> {
  // `any(array(…))` works out the subjects first, so that the steps are looked up by key and not scanned.
  const rows = await sql.query(
    `with gone as (delete from actions where persona_key = $1 and name = $2 returning id),
     ended as (
       update steps set revision = nextval('revisions'), due_at = $3 where kind = 'act' and subject = any(array(
         select conversation_id || '.' || id from action_calls where status = 'waiting' and action_id = (select id from gone))))
     select from gone`,
    [personaKey, name, now],
  );
  return rows.length > 0;
}
