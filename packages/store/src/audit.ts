import type { AuditEntry, Instant } from '@kith/contracts';
import { listColumns } from './database/columns.ts';
import type { Sql } from './database/database.ts';

export type AuditRow = Omit<AuditEntry, 'at'> & { at: Instant };

const AUDIT = listColumns<Omit<AuditRow, 'id'>>({
  at: 'bigint',
  keyId: 'text',
  action: 'text',
  subject: 'text',
  name: 'text',
  userId: 'text',
  fields: 'text[]',
});

export async function appendAudit(sql: Sql, entry: AuditRow): Promise<void> {
  await sql.query(`insert into audit (${AUDIT.names}) values (${AUDIT.parameters(1)})`, AUDIT.valuesOf(entry));
}

export function listAudit(sql: Sql, beforeId: number, limit: number): Promise<(AuditRow & { id: number })[]> {
  return sql.query('select * from audit where id < $1 order by id desc limit $2', [beforeId, limit]);
}
