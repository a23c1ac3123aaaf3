import type { ConversationScope, RoomMessage } from '@kith/contracts';
import { textFor } from '@kith/contracts';
import { messageTerms, ROW_TERMS } from '@kith/memory';
import * as store from '@kith/store';
import { linkFiles } from '../files/attach.ts';
import { newId } from '../ids.ts';
import { type Cause, emitEvent } from './events.ts';
import type { LockedConversation } from './lock.ts';

export type MessageFields = Pick<store.MessageRow, 'author' | 'text'> & Partial<store.IndexedMessage>;

/** Makes the conversation's next message, and does not store it. Its time never goes back, even if a machine's clock does. */
export function nextMessage(
  { conversation, room, persona, now }: LockedConversation,
  fields: MessageFields,
): store.IndexedMessage {
  const at = Math.max(now, conversation.lastMessageAt ?? 0);
  const language = room?.language ?? persona;
  const terms = fields.terms ?? (fields.author === 'system' ? [] : messageTerms(fields, fields.at ?? at, language));
  conversation.searchSize += terms.length + ROW_TERMS;
  conversation.seq += 1;
  conversation.lastActivityAt = at;
  conversation.lastMessageAt = at;
  return {
    id: newId('msg', now),
    conversationId: conversation.id,
    seq: conversation.seq,
    at,
    kind: null,
    attachments: [],
    context: null,
    metadata: {},
    status: 'sent',
    readAt: null,
    editedAt: null,
    deletedAt: null,
    wasSettled: false,
    turnId: null,
    clientId: null,
    digest: null,
    receipt: null,
    variant: null,
    ...store.NO_SPEAKER,
    toPersonas: null,
    toUsers: null,
    reactionSummary: null,
    countsAsUnread: fields.author !== 'user' || room !== null,
    ...fields,
    terms,
  };
}

/** Gives the fields that the event of a room's line has beside those of a direct chat's. */
export function lineFieldsOf({
  speakerName,
  replyTo,
  toPersonas,
}: store.MessageRow): Pick<RoomMessage, 'name' | 'replyTo' | 'addressedTo'> {
  return { name: speakerName, replyTo, addressedTo: toPersonas ?? [] };
}

/** In a room, a notice is for the user in view, and any other message is by the persona in view. */
function speakerOf({ room, persona, user }: LockedConversation, { author }: MessageFields): Partial<store.Speaker> {
  if (!room) return {};
  return author === 'system'
    ? { userId: user.id || null }
    : { personaId: persona.id, speakerName: persona.displayName };
}

/** Stores a message to the user, or to the room, and emits its event. One that is only files gets a text that names them. */
export function sendMessage(
  locked: LockedConversation,
  cause: Cause,
  fields: MessageFields,
  scope: Partial<Pick<ConversationScope, 'metadata' | 'triggerId'>> = {},
): store.MessageRow {
  const { attachments = [] } = fields;
  const text = attachments.length > 0 && !fields.text.trim() ? textFor(attachments) : fields.text;
  const message = nextMessage(locked, { ...speakerOf(locked, fields), ...fields, text, turnId: cause?.id ?? null });
  const { id, author, kind } = message;
  locked.tx.defer(store.insertMessage(locked.tx, message));
  linkFiles(locked, message);
  emitEvent(locked, cause, 'message.sent', {
    messageId: id,
    author,
    text,
    aiGenerated: author === 'persona' && cause !== null,
    ...(kind ? { kind } : {}),
    ...(message.replyTo !== null && { replyTo: message.replyTo }),
    ...(attachments.length > 0 && { attachments }),
    ...(locked.room && lineFieldsOf(message)),
    // A room's notice may be for another user than the one in view, or for all.
    ...(locked.room && author === 'system' && { userId: message.userId ?? undefined }),
    ...scope,
  });
  return message;
}
