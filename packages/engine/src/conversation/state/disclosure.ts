// Owns `disclosedAt`: when the user was last told that the persona is an AI.
import { disclosureText, roomDisclosureText } from '@kith/brain';
import { disclosureDue } from '@kith/core';
import * as store from '@kith/store';
import type { Cause } from '../events.ts';
import type { LockedConversation } from '../lock.ts';
import { sendMessage } from '../messages.ts';
import { change } from './change.ts';

const castDiscloses = ({ cast }: store.Room): boolean => cast.some(({ discloses }) => discloses);

/** Call this before the next message is added, since that message ends the silence which makes a disclosure due. */
export function isDisclosureDue({ persona, conversation, room, participants, now }: LockedConversation): boolean {
  const { userId, disclosedAt, lastInboundAt } = participants.user;
  if (!room) return persona.disclosure === 'message' && disclosureDue(disclosedAt, conversation.lastMessageAt, now);
  if (userId === store.NOBODY || !castDiscloses(room)) return false;
  // The silence that counts in a room is the user's own. A disclosure ends it, as it ends a direct chat's.
  return disclosureDue(disclosedAt, lastInboundAt && Math.max(lastInboundAt, disclosedAt ?? 0), now);
}

function disclosureIn({ engine, persona, room }: LockedConversation, locale: string): string {
  const { safety } = engine.config;
  if (!room) return disclosureText(safety, persona.displayName, locale);
  return roomDisclosureText(
    safety,
    room.cast.map(({ name }) => name),
    locale,
  );
}

export function disclose(locked: LockedConversation, cause: Cause): void {
  const { persona, participants, user, now } = locked;
  change(participants.user, { disclosedAt: now });
  const text = disclosureIn(locked, user.locale ?? persona.locale);
  sendMessage(locked, cause, { author: 'system', kind: 'disclosure', text });
}

/**
 * Sends the disclosures that are due before a persona speaks. A room's users who have only read, and were never told,
 * get one notice for them all.
 */
export async function discloseBeforeSpeaking(locked: LockedConversation, cause: Cause): Promise<void> {
  const { tx, room, persona, user, now } = locked;
  if (isDisclosureDue(locked)) disclose(locked, cause);
  if (!room || !castDiscloses(room) || !(await store.markReadersTold(tx, room.key, user.id, now))) return;
  const text = disclosureIn(locked, persona.locale);
  sendMessage(locked, cause, { author: 'system', kind: 'disclosure', text, userId: null });
}

/** Makes the disclosure due again, because the last one never reached the user. */
export function undoDisclosure({ participants }: LockedConversation): void {
  change(participants.user, { disclosedAt: null });
}
