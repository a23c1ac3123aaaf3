import { type Caller, found, invalidRequest, KithError, MINUTE, type Result } from '@kith/contracts';
import { asksToStop } from '@kith/core';
import * as memory from '@kith/memory';
import * as store from '@kith/store';
import { keeperOf } from '../conversation/audience.ts';
import { causeOfLine, emitEvent } from '../conversation/events.ts';
import { deferSteps, type LockedConversation } from '../conversation/lock.ts';
import { everySeat } from '../conversation/seats.ts';
import { allowOpeners } from '../conversation/state/openers.ts';
import { countMessage, sentThisMinute } from '../conversation/state/rate.ts';
import type { Engine } from '../engine.ts';
import { embedLater } from '../memory/embed.ts';
import { rememberOnRequest } from '../memory/memories.ts';
import { planSleep } from '../memory/sleep.ts';
import { checkForCrisis } from '../safety/crisis.ts';
import { findCrisis } from '../safety/phrases.ts';
import { applyToTurn } from '../transition/apply.ts';
import { retireCopies } from './copies.ts';
import { rewriteInLog } from './log.ts';
import { checkRestarts } from './restarts.ts';
import { retire } from './retire.ts';
import { aboutMessage, findTarget, withTarget } from './target.ts';

/** An outbound message needs a text whatever it has, since a receiver may show nothing else. */
function checkText({ author, attachments, turnId }: store.MessageRow, text: string): void {
  if (text.trim() === '' && (author !== 'user' || attachments.length === 0))
    throw invalidRequest([{ path: 'text', message: 'Must not be empty. To take the message back, delete it' }]);
  if (author === 'persona' && turnId !== null && attachments.some(({ type }) => type === 'audio'))
    throw new KithError('message_not_editable', 'This voice note would still say the old text. Delete it instead.');
}

/** Has the personas that have yet to answer a message answer it at once, as one about a crisis. */
async function alarmThoseAnswering(locked: LockedConversation, messageId: string): Promise<void> {
  for (const seat of await everySeat(locked)) {
    const lines = seat.turn ? await store.unsettledMessages(seat.tx, seat.seat.id) : [];
    if (lines.some(({ id }) => id === messageId)) await applyToTurn(seat, { type: 'alarm' });
  }
}

/** Treats a user's new text as a posted one is, but gives it no turn. `seq` is the place of the edit. */
async function receiveText(
  locked: LockedConversation,
  edited: store.MessageRow,
  seq: number,
  crisis: string | null,
): Promise<void> {
  await rememberOnRequest(locked, edited);
  await checkForCrisis(locked, causeOfLine(edited), { ...edited, seq }, crisis);
  if (crisis) await alarmThoseAnswering(locked, edited.id);
  if (!locked.room && asksToStop(edited.text)) allowOpeners(locked, false);
}

async function applyEdit(
  locked: LockedConversation,
  message: store.MessageRow,
  text: string,
  crisis: string | null,
): Promise<store.MessageRow> {
  const { tx, conversation, room, persona, user, now } = locked;
  const { id, author, at } = message;
  if (author === 'user' && user.id !== store.NOBODY)
    countMessage(locked, await sentThisMinute(locked), { urgent: crisis !== null });
  if (author === 'user' && crisis === null) await checkRestarts(locked);

  const edited = { ...message, text, editedAt: now };
  await rewriteInLog(locked, message, text);
  emitEvent(locked, null, 'message.edited', { ...aboutMessage(locked, message), text });
  const { seq } = conversation;
  await retire(locked, [message], { isEdit: true });
  await store.saveEdit(tx, id, { text, at: now, seq });
  conversation.searchSize += await memory.replaceTerms(
    tx,
    id,
    memory.messageTerms(edited, at, room?.language ?? persona),
  );

  if (author === 'user') await receiveText(locked, edited, seq, crisis);
  planSleep(locked);
  deferSteps(locked, embedLater(tx, keeperOf(locked), conversation.id, now + MINUTE));
  return edited;
}

/** Gives a message a new text. Giving it the text that it has succeeds, and emits no event. */
export async function editMessage(
  engine: Engine,
  id: string,
  text: string,
  caller: Caller,
): Promise<Result<store.MessageRow>> {
  const known = await findTarget(engine, id, caller);
  const crisis = known.author === 'user' ? await findCrisis({ text, attachments: [] }) : null;
  const { value, due } = await withTarget(engine, known, async (locked, stored) => {
    const old = found(stored.deletedAt === null ? stored : null, 'message', id);
    checkText(old, text);
    return { message: old.text === text ? old : await applyEdit(locked, old, text, crisis), room: locked.room };
  });
  const { message } = value;
  if (message.editedAt !== null) due.push(...(await retireCopies(engine, { ...value, until: message.editedAt })));
  return { value: message, due };
}
