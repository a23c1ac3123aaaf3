// What a persona's line in a room is for, and whom it draws in.
import { addresseesOf, type Chosen, LINES_IN_VIEW, type NewLine, type Verdict, whoAnswersPersona } from '@kith/core';
import * as store from '@kith/store';
import type { LockedConversation } from '../conversation/lock.ts';
import { membersOf } from './members.ts';

/** Judges a line of the persona in view. `answered` are the lines that its turn answers, and `recent` the room's latest. */
export async function judgeOwnLine(
  locked: LockedConversation,
  room: store.Room,
  line: Pick<NewLine, 'text'> & Partial<NewLine>,
  answered: store.Speaker[],
): Promise<Verdict & { recent: store.RecentLine[] }> {
  const { tx, persona, now } = locked;
  const [cast, recent] = await Promise.all([membersOf(locked, room), store.recentLines(tx, room.key, LINES_IN_VIEW)]);
  const own = { mentions: [], replyTo: null, ...line, userId: null, personaId: persona.id, at: now };
  return { ...whoAnswersPersona(own, { respond: room.respond, cast, recent }, addresseesOf(answered)), recent };
}

/**
 * Keeps those whom a persona's line may still draw in at this hop, and notes them. Each persona is drawn in once for each
 * hop, so a person's line costs at most one reply for each persona and hop, however they name each other.
 */
export function withinDepth(room: store.Room, answering: Chosen[], hop: number): Chosen[] {
  const kept = answering.filter(({ personaId }) => hop <= room.relayDepth && hop > (room.relayed[personaId] ?? 0));
  if (kept.length > 0)
    room.relayed = { ...room.relayed, ...Object.fromEntries(kept.map(({ personaId }) => [personaId, hop])) };
  return kept;
}
