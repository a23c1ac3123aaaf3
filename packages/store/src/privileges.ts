import { KithError } from '@kith/contracts';
import type { Sql } from './database/database.ts';
import { readLedger } from './migrations/ledger.ts';
import { MIGRATIONS } from './migrations/list.ts';
import { TABLES } from './transfer.ts';

/** What the current role may do in the database. The names are quoted as SQL needs them. */
interface Standing {
  role: string;
  database: string;
  /** Where Kith's tables are, or else where they would be made. */
  schema: string | null;
  readOnly: boolean;
  standby: boolean;
  mayCreateTables: boolean | null;
  mayCreateSchemas: boolean;
  /** The owner of Kith's tables, if this role cannot act for it. */
  otherOwner: string | null;
  hasTables: boolean;
  hasQueueSchema: boolean;
}

const STANDING = `select quote_ident(current_user) as role, quote_ident(current_database()) as database,
    quote_ident(own.schema) as schema, current_setting('transaction_read_only')::bool as read_only,
    pg_is_in_recovery() as standby, has_schema_privilege(own.schema, 'create') as may_create_tables,
    has_database_privilege(current_database(), 'create') as may_create_schemas,
    case when not pg_has_role(tableowner, 'usage') then quote_ident(tableowner) end as other_owner,
    tablename is not null as has_tables, to_regnamespace('bullmq') is not null as has_queue_schema
  from (select) one left join pg_tables on tablename = 'kith_migrations' and schemaname = any(current_schemas(false)),
    lateral (select coalesce(schemaname, current_schema()) as schema) own`;

const OWN = [
  ...TABLES,
  'kith_migrations',
  'kith_migration_parts',
  'clock_skews',
  'crises_over_limit',
  'slots',
  'revisions',
];

/** Selects the tables and sequences that the role cannot work with: Kith's, and the queue's if `$2`. */
const DENIED = `select quote_ident(nspname) as schema, min(relname::text) as name
  from pg_class c join pg_namespace n on n.oid = relnamespace
  where (nspname = any(current_schemas(false)) and relname = any($1) or nspname = 'bullmq' and $2)
    and not (has_schema_privilege(n.oid, 'usage') and case relkind
      when 'S' then has_sequence_privilege(c.oid, 'usage')
      when 'r' then (select bool_and(has_table_privilege(c.oid, p)) from unnest(array['select', 'insert', 'update', 'delete']) p)
      else true end)
  group by nspname`;

export const isReadOnly = async (sql: Sql): Promise<boolean> =>
  (await sql.query("select where current_setting('transaction_read_only')::bool")).length > 0;

async function obstacle(sql: Sql, withQueue: boolean): Promise<string | undefined> {
  const [standing] = await sql.query<Standing>(STANDING);
  const { role, database, schema, otherOwner, ...state } = standing as Standing;
  if (state.standby) return 'It is a read-only standby. Point the URL at the primary.';
  if (state.readOnly)
    return 'It is read-only. Turn off default_transaction_read_only for this role and database. Some hosts turn it on when the disk is full.';
  if (schema === null)
    return `The role ${role} may use no schema on its search_path. Run: GRANT USAGE, CREATE ON SCHEMA public TO ${role};`;

  const denied = await sql.query<{ schema: string; name: string }>(DENIED, [state.hasTables ? OWN : [], withQueue]);
  if (denied.length > 0) {
    const where = `SCHEMA ${denied.map((each) => each.schema).join(', ')} TO ${role};`;
    const grants = `GRANT USAGE ON ${where} GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN ${where} GRANT USAGE ON ALL SEQUENCES IN ${where}`;
    return `The role ${role} has no permission on Kith's tables, such as ${denied[0]?.name}. Use the role that owns them, or run: ${grants}`;
  }
  if ((await readLedger(sql, MIGRATIONS)).pending.length > 0) {
    if (otherOwner)
      return `Kith's tables need a migration, and belong to the role ${otherOwner}. Run \`kith migrate\` as that role.`;
    if (!state.mayCreateTables)
      return `The role ${role} may not create tables. Run: GRANT CREATE ON SCHEMA ${schema} TO ${role};`;
  }
  if (withQueue && !state.hasQueueSchema && !state.mayCreateSchemas)
    return `The role ${role} may not create the queue's schema. Set REDIS_URL, or run: GRANT CREATE ON DATABASE ${database} TO ${role};`;
  return undefined;
}

/** Throws with the cause and the fix unless this role can migrate and use the database. It changes nothing. */
export async function checkPrivileges(sql: Sql, { withQueue }: { withQueue: boolean }): Promise<void> {
  const found = await obstacle(sql, withQueue);
  if (found) throw new KithError('database_unusable', `Cannot use the database at DATABASE_URL. ${found}`);
}
