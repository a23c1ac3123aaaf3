// SQL for lists that hold the turns or calls of direct chats and of seats alike.
import { transcriptIn } from './seats.ts';

/** Joins the room `ro` of the conversation `c`. It is all nulls for a direct chat. */
export const ROOM_OF_SEAT = `left join lateral (select * from rooms where c.user_id is null and key = ${transcriptIn('c.id')} limit 1) ro on true`;

/** Tests a conversation's id for being a seat of the room whose public id is `?`. */
export const SEATS_OF_ROOM = "in (select key || '-' || unnest(persona_keys) from rooms where id = ?)";

/** Holds for a direct chat, and for a room `ro` whose personas are all among the ids `?`. */
export const WITHIN_CAST = '(ro.key is null or ro.persona_keys <@ array(select key from personas where id = any(?)))';
