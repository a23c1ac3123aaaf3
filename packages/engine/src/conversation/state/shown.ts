// Owns `shownFromSeq` and `refusedSeq`: where the history in the persona's last prompt began, and where it may begin.
import type { LockedConversation } from '../lock.ts';
import { change } from './change.ts';

export function setShownFrom({ participants }: LockedConversation, seq: number): void {
  change(participants.persona, { shownFromSeq: seq });
}

/**
 * Keeps a room's lines so far out of the persona's history, after its model refused a prompt. Any of them may be the
 * cause, also one that was never for this persona. The other personas and the room's memory keep them.
 */
export function skipRefusedHistory({ conversation, room, participants }: LockedConversation): void {
  if (room) change(participants.persona, { refusedSeq: conversation.seq });
}
