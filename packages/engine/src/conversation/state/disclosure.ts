// Owns `disclosedAt`: when the user was last told that the persona is an AI.
import { disclosureText } from '@kith/brain';
import { disclosureDue } from '@kith/core';
import { NOBODY } from '@kith/store';
import type { Cause } from '../events.ts';
import type { LockedConversation } from '../lock.ts';
import { sendMessage } from '../messages.ts';
import { change } from './change.ts';

/** Call this before the next message is added, since that message ends the silence which makes a disclosure due. */
export function isDisclosureDue({ persona, conversation, participants, now }: LockedConversation): boolean {
  if (participants.user.userId === NOBODY) return false;
  return (
    persona.disclosure === 'message' && disclosureDue(participants.user.disclosedAt, conversation.lastMessageAt, now)
  );
}

export function disclose(locked: LockedConversation, cause: Cause): void {
  const { engine, persona, participants, user, now } = locked;
  change(participants.user, { disclosedAt: now });
  sendMessage(locked, cause, {
    author: 'system',
    kind: 'disclosure',
    text: disclosureText(engine.config.safety, persona.displayName, user.locale ?? persona.locale),
  });
}

/** Makes the disclosure due again, because the last one never reached the user. */
export function undoDisclosure({ participants }: LockedConversation): void {
  change(participants.user, { disclosedAt: null });
}
