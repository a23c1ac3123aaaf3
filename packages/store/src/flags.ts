// A flag is a `safety.flagged` event. Its row also says who has handled it.
import type { Instant } from '@kith/contracts';
import { Conditions } from './database/conditions.ts';
import type { Sql } from './database/database.ts';
import { firstPlaces } from './event-places.ts';
import { type EventRow, personaKeysOf } from './events.ts';

export interface FlagRow extends EventRow {
  ordinal: number;
  handledAt: Instant | null;
  handledBy: string | null;
}

const COLUMNS = 'ordinal, id, type, at, data, handled_at, handled_by';
const IS_FLAG = "type = 'safety.flagged'";

/** This wording is that of the `safety_flags_of_persona` index alone, so a query with it cannot take `safety_flags`. */
const IS_FLAG_OF_PERSONA = "type || '' = 'safety.flagged'";

export interface FlagFilter {
  personaIds?: string[] | undefined;
  handled?: boolean | undefined;
}

export async function listFlags(
  sql: Sql,
  { personaIds, handled }: FlagFilter,
  before: number | undefined,
  limit: number,
): Promise<FlagRow[]> {
  const wanted = handled === undefined ? 'true' : `handled_at is ${handled ? 'not null' : 'null'}`;
  if (personaIds) {
    // The newest flags come first, so a flag's place is its negated ordinal.
    const index = { owner: 'persona_key', place: '(-ordinal)', only: `${IS_FLAG_OF_PERSONA} and ${wanted}` };
    const page = { after: -(before ?? Number.MAX_SAFE_INTEGER), through: 0, limit };
    const places = await firstPlaces(sql, index, await personaKeysOf(sql, personaIds), page);
    return sql.query(`select ${COLUMNS} from events where ordinal = any($1) order by ordinal desc`, [
      places.map(Math.abs),
    ]);
  }
  const where = new Conditions([limit]).add('ordinal < ?', before);
  return sql.query(
    `select ${COLUMNS} from events where ${IS_FLAG} and ${wanted} and ${where} order by ordinal desc limit $1`,
    where.values,
  );
}

export function flagsOfConversation(sql: Sql, conversationId: string): Promise<FlagRow[]> {
  const text = `select ${COLUMNS} from events where conversation_id = $1 and ${IS_FLAG} order by ordinal`;
  return sql.query(text, [conversationId]);
}

/** Marks a flag as handled, or with null opens it again. A flag that is handled already keeps its first mark. */
export async function markFlag(
  sql: Sql,
  id: string,
  handled: { at: Instant; by: string } | null,
): Promise<FlagRow | undefined> {
  const mark = handled ? 'coalesce(handled_at, $2), coalesce(handled_by, $3)' : 'null, null';
  const [row] = await sql.query<FlagRow>(
    `update events set (handled_at, handled_by) = (${mark}) where id = $1 and ${IS_FLAG} returning ${COLUMNS}`,
    handled ? [id, handled.at, handled.by] : [id],
  );
  return row;
}
