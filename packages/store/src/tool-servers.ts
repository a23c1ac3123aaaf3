import type { Instant } from '@kith/contracts';
import type { Sql } from './database/database.ts';

export interface ToolServerRow {
  id: string;
  url: string;
  headers: Record<string, string>;
  createdAt: Instant;
}

export type CountedToolServer = ToolServerRow & { actions: number };

const COLUMNS = 'id, url, headers, created_at';
const COUNTED = `${COLUMNS}, (select count(*)::int from actions where tool_server_id = tool_servers.id) as actions`;

/** Saves a server, and tells whether it did. Without `replace`, one that exists is left as it is. */
export async function saveToolServer(
  sql: Sql,
  { id, url, headers, createdAt }: ToolServerRow,
  { replace }: { replace: boolean },
): Promise<boolean> {
  const rows = await sql.query(
    `insert into tool_servers (${COLUMNS}) values ($1, $2, $3::text::jsonb, $4)
     on conflict (id) do update set url = excluded.url, headers = excluded.headers where $5::boolean returning 1`,
    [id, url, JSON.stringify(headers), createdAt, replace],
  );
  return rows.length > 0;
}

export async function findToolServer(sql: Sql, id: string): Promise<ToolServerRow | undefined> {
  return (await sql.query<ToolServerRow>(`select ${COLUMNS} from tool_servers where id = $1`, [id]))[0];
}

/** Reads a server, and keeps others from changing or deleting it until the transaction ends. */
export async function lockToolServer(sql: Sql, id: string): Promise<ToolServerRow | undefined> {
  return (await sql.query<ToolServerRow>(`select ${COLUMNS} from tool_servers where id = $1 for update`, [id]))[0];
}

export async function findCountedToolServer(sql: Sql, id: string): Promise<CountedToolServer | undefined> {
  return (await sql.query<CountedToolServer>(`select ${COUNTED} from tool_servers where id = $1`, [id]))[0];
}

export function listToolServers(sql: Sql, afterId: string, limit: number): Promise<CountedToolServer[]> {
  return sql.query(`select ${COUNTED} from tool_servers where id > $1 order by id limit $2`, [afterId, limit]);
}

export function actionsUsingServer(
  sql: Sql,
  id: string,
  limit: number,
): Promise<{ personaId: string; name: string }[]> {
  return sql.query(
    `select p.id as persona_id, a.name from actions a join personas p on p.key = a.persona_key
     where a.tool_server_id = $1 order by 1, 2 limit $2`,
    [id, limit],
  );
}

export async function deleteToolServer(sql: Sql, id: string): Promise<void> {
  await sql.query('delete from tool_servers where id = $1', [id]);
}

/** Records that a running call is about to be sent. Gives false if it has ended or was sent before. */
export async function markCallSent(sql: Sql, callId: string, answerBy: Instant): Promise<boolean> {
  const rows = await sql.query(
    "update action_calls set answer_by = $2 where id = $1 and status = 'running' and answer_by is null returning 1",
    [callId, answerBy],
  );
  return rows.length > 0;
}
