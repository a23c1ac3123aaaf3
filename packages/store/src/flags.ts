// A flag is a `safety.flagged` event, or a room's twin of it. Its row also says who has handled it.
import type { Instant } from '@kith/contracts';
import { Conditions } from './database/conditions.ts';
import type { Sql } from './database/database.ts';
import { firstPlaces } from './event-places.ts';
import { type EventRow, personaKeysOf } from './events.ts';
import { visibleRooms } from './room-access.ts';

export interface FlagRow extends EventRow {
  ordinal: number;
  handledAt: Instant | null;
  handledBy: string | null;
}

const COLUMNS = 'ordinal, id, type, at, data, handled_at, handled_by';
const IS_DIRECT_FLAG = "type = 'safety.flagged'";
const IS_ROOM_FLAG = "type = 'room.safety.flagged'";
const IS_FLAG = "type in ('safety.flagged', 'room.safety.flagged')";

/** This wording is that of the `safety_flags_of_persona` index alone, so a query with it cannot take `safety_flags`. */
const IS_FLAG_OF_PERSONA = "type || '' = 'safety.flagged'";

export interface FlagFilter {
  personaIds?: string[] | undefined;
  roomId?: string | undefined;
  handled?: boolean | undefined;
}

const handledAs = (handled: boolean | undefined): string =>
  handled === undefined ? 'true' : `handled_at is ${handled ? 'not null' : 'null'}`;

async function listDirectFlags(
  sql: Sql,
  { personaIds, handled }: FlagFilter,
  before: number | undefined,
  limit: number,
): Promise<FlagRow[]> {
  const wanted = handledAs(handled);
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
    `select ${COLUMNS} from events where ${IS_DIRECT_FLAG} and ${wanted} and ${where} order by ordinal desc limit $1`,
    where.values,
  );
}

function listRoomFlags(sql: Sql, filter: FlagFilter, before: number | undefined, limit: number): Promise<FlagRow[]> {
  const where = new Conditions([limit]).add('ordinal < ?', before);
  // `|| ''` rules out the index on `conversation_id`, which would go through all of a room's events.
  return sql.query(
    `select ${COLUMNS} from events where ${IS_ROOM_FLAG} and ${handledAs(filter.handled)} and ${where}
       and conversation_id || '' in (${visibleRooms(filter, where.values)}) order by ordinal desc limit $1`,
    where.values,
  );
}

/** Lists the flags of direct chats and of rooms together, newest first. */
export async function listFlags(
  sql: Sql,
  filter: FlagFilter,
  before: number | undefined,
  limit: number,
): Promise<FlagRow[]> {
  const direct = filter.roomId === undefined ? await listDirectFlags(sql, filter, before, limit) : [];
  const inRooms = await listRoomFlags(sql, filter, before, limit);
  return [...direct, ...inRooms].sort((a, b) => b.ordinal - a.ordinal).slice(0, limit);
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
