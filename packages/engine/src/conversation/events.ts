import type { ChatEventType, ConversationScope, EventData } from '@kith/contracts';
import type { Turn } from '@kith/core';
import * as store from '@kith/store';
import { newId } from '../ids.ts';
import { audienceOf } from './audience.ts';
import type { LockedConversation } from './lock.ts';

/** The turn that caused an event, or null if an operator did. */
export type Cause = (Pick<Turn, 'id' | 'trigger'> & Partial<Pick<Turn, 'progress'>>) | null;

/** Gives the cause of an event about a user's message. A room's line has no turn of its own. */
export const causeOfLine = ({ turnId }: Pick<store.MessageRow, 'turnId'>): Cause =>
  turnId ? { id: turnId, trigger: 'message' } : null;

/** An event's own fields. A room's twin may have more, and may name another user than the one in view. */
type Fields<T extends ChatEventType> = Omit<EventData<T>, keyof ConversationScope | 'replyTo'> &
  Partial<EventData<`room.${T}`>>;

/** Says whose event it is in a room: the persona's in view, the user's in view, both, or nobody's. */
function speakerIn({ persona, user }: LockedConversation, type: ChatEventType, data: object): object {
  const { author, by } = data as { author?: string; by?: string };
  const ofUser = user.id === store.NOBODY ? {} : { userId: user.id };
  if (type.startsWith('memory.') || type.startsWith('story.') || type.startsWith('digest.') || by === 'operator')
    return {};
  if (type === 'message.received' || type === 'safety.flagged' || author === 'system' || author === 'user')
    return ofUser;
  return { personaId: persona.id, ...(type.startsWith('action.') && ofUser) };
}

/**
 * Gives an event the next place in the conversation's order. It is published when the lock's work ends. In a room it
 * becomes its `room.` twin.
 */
export function emitEvent<T extends ChatEventType>(
  locked: LockedConversation,
  cause: Cause,
  type: T,
  data: Fields<T>,
): void {
  const { conversation, participants, persona, room, now } = locked;
  conversation.seq += 1;
  const speaker = room && speakerIn(locked, type, data);
  // A room's line has no turn of its own to be the cause of its notices and flags.
  const isAboutALine = speaker !== null && 'userId' in speaker && !('personaId' in speaker);
  const variant = speaker && !('personaId' in speaker) ? null : participants.persona.variant;
  const scope = {
    ...audienceOf(locked).eventScope,
    ...speaker,
    turnId: cause?.id ?? null,
    trigger: cause?.trigger ?? (isAboutALine || type === 'message.reacted' ? 'message' : 'operator'),
    ...(cause?.progress?.triggerId && { triggerId: cause.progress.triggerId }),
    seq: conversation.seq,
    ...(variant !== null && { variant }),
    metadata: conversation.inboundMetadata,
  };
  locked.events.push({
    id: newId('evt', now),
    type: room ? `room.${type}` : type,
    at: now,
    personaKey: room ? null : persona.key,
    conversationId: conversation.id,
    data: { ...scope, ...data },
  });
}
