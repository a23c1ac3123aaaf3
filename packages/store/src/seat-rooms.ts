// SQL for lists that hold the turns or calls of direct chats and of seats alike.
import type { Visibility } from '@kith/contracts';
import type { Conditions } from './database/conditions.ts';
import { visibleRooms } from './room-access.ts';
import { transcriptIn } from './seats.ts';

/** Joins the room `ro` of the conversation `c`. It is all nulls for a direct chat. */
export const ROOM_OF_SEAT = `left join lateral (select * from rooms where c.user_id is null and key = ${transcriptIn('c.id')} limit 1) ro on true`;

/** Tests a conversation's id for being a seat of the room whose public id is `?`. */
export const SEATS_OF_ROOM = "in (select key || '-' || unnest(persona_keys) from rooms where id = ?)";

/** Leaves out the rows whose room `ro` a bound key or a token does not reach. */
export function onlyInVisibleRooms(where: Conditions, { personaIds, userId }: Visibility): void {
  if (personaIds === undefined && userId === undefined) return;
  where.also(`(ro.key is null or ro.key in (${visibleRooms({ personaIds, userId }, where.values)}))`);
}
