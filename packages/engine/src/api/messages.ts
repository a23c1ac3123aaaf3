import {
  type Caller,
  found,
  iso,
  KithError,
  type Message,
  type MessageChange,
  type OperatorMessage,
  type Page,
  type Parsed,
  type Result,
} from '@kith/contracts';
import * as store from '@kith/store';
import { z } from 'zod';
import { identify } from '../conversation/client-ids.ts';
import { withConversation } from '../conversation/lock.ts';
import { sendMessage } from '../conversation/messages.ts';
import { requireMessageOf } from '../conversation/named-message.ts';
import { reactionsOf } from '../conversation/reactions.ts';
import { disclose, isDisclosureDue, undoDisclosure } from '../conversation/state/disclosure.ts';
import { editMessage } from '../edits/edit.ts';
import type { Engine } from '../engine.ts';
import { resolveAttachments } from '../files/attach.ts';
import { NUMBER_CURSOR, readCursor, toPage } from '../paging.ts';
import { markUndeliveredInRoom } from '../rooms/undelivered.ts';
import { applyToTurn, endHandOff } from '../transition/apply.ts';

export function toMessage(row: store.MessageRow, userId: string): Message {
  const { id, clientId, author, kind, text, attachments, status, turnId, metadata } = row;
  return {
    id,
    clientId,
    author,
    kind,
    userId,
    text,
    attachments,
    replyTo: row.replyTo,
    ...reactionsOf(row),
    at: iso(row.at),
    editedAt: iso(row.editedAt),
    readAt: iso(row.readAt),
    status: row.wasSettled ? 'settled' : status,
    turnId,
    metadata,
  };
}

export async function listMessages(
  { db }: Engine,
  conversationId: string,
  query: Parsed<'listMessages', 'query'>,
): Promise<Page<Message>> {
  const userId = found((await store.findConversation(db, conversationId))?.userId, 'conversation', conversationId);
  const past = readCursor(query.cursor, z.tuple([NUMBER_CURSOR, NUMBER_CURSOR]));
  const rows = await store.listMessages(db, conversationId, query.order, past, query.limit + 1, query);
  return toPage(
    rows,
    query.limit,
    ({ at, seq }) => [at, seq],
    (row) => toMessage(row, userId),
  );
}

/** Sends an operator's text exactly as given. A draft that was written without it is dropped. */
export function sendOperatorMessage(
  engine: Engine,
  conversationId: string,
  { author, text, attachments: posted, clientId, replyTo }: OperatorMessage,
  caller?: Caller,
): Promise<Result<Message>> {
  return withConversation(engine, conversationId, async (locked) => {
    const { first, ...identity } = await identify(locked, clientId, [
      author,
      text,
      ...posted,
      ...(replyTo ? [replyTo] : []),
    ]);
    if (first) return toMessage(first, locked.user.id);
    if (replyTo) await requireMessageOf(locked, 'replyTo', replyTo);
    const attachments = await resolveAttachments(locked, posted, { caller, toUserId: locked.user.id });
    endHandOff(locked);
    await applyToTurn(locked, { type: 'interjection' });
    if (author === 'persona' && isDisclosureDue(locked)) disclose(locked, null);
    return toMessage(
      sendMessage(locked, null, { author, text, attachments, replyTo: replyTo ?? null, ...identity }),
      locked.user.id,
    );
  });
}

/**
 * Records that the platform refused a bubble, so that prompts treat it as never said. The rest of its reply still goes
 * out.
 */
async function markUndelivered(engine: Engine, id: string): Promise<Result<Message>> {
  const known = found(await store.findMessage(engine.db, id), 'message', id);
  const { conversationId, author } = known;
  if (author === 'user')
    throw new KithError('not_a_bubble', "Only a message to the user can be undelivered, and this is the user's own.");
  if (store.isInRoom(conversationId)) {
    const due = await markUndeliveredInRoom(engine, known);
    return { value: toMessage({ ...known, status: 'undelivered' }, known.userId ?? store.NOBODY), due };
  }
  return withConversation(engine, conversationId, async (locked) => {
    const message = found(await store.findMessage(locked.tx, id), 'message', id);
    if (message.status !== 'undelivered') {
      await store.markUndelivered(locked.tx, id);
      if (message.kind === 'disclosure') undoDisclosure(locked);
      if (author !== 'system' && locked.turn?.progress.sent === 0) await applyToTurn(locked, { type: 'interjection' });
    }
    return toMessage({ ...message, status: 'undelivered' }, locked.user.id);
  });
}

/** Edits a message's text, or marks it as undelivered. */
export async function changeMessage(
  engine: Engine,
  id: string,
  { text }: MessageChange,
  caller: Caller,
): Promise<Result<Message>> {
  if (text === undefined) {
    if (caller.role === 'user') throw new KithError('forbidden', 'A token may not set status.');
    return markUndelivered(engine, id);
  }
  const { value: message, due } = await editMessage(engine, id, text, caller);
  const userId = message.userId ?? (await store.findConversation(engine.db, message.conversationId))?.userId;
  return { value: toMessage(message, userId ?? store.NOBODY), due };
}
