import { type Instant, iso, type NewMessage, type Receipt, type Result } from '@kith/contracts';
import { asksToStop, crisisLanguage, expectedAt, presenceAt, type Turn, toAvailability, wholeText } from '@kith/core';
import * as store from '@kith/store';
import { emit, type Held, holdConversationOf } from '../conversation/hold.ts';
import { disclose, identify, nextMessage, owesDisclosure, reusedClientId } from '../conversation/speech.ts';
import type { Engine } from '../engine.ts';
import { rememberOnRequest } from '../memory/memories.ts';
import { planSleep } from '../memory/sleep.ts';
import { isOn } from '../models/call.ts';
import { watchForOpeners } from '../openers/own.ts';
import { raiseCrisis } from '../safety/crisis.ts';
import { breakLoop, countMessage, sentThisMinute } from '../safety/limits.ts';
import { transition } from './transition.ts';

function record(held: Held, turn: Turn, posted: NewMessage, extra: Partial<store.MessageRow>): store.MessageRow {
  const { tx, conversation, life, now } = held;
  const { text, attachments, metadata, context = null } = posted;
  const owed = owesDisclosure(held);
  conversation.inboundMetadata = metadata;
  conversation.userName = posted.userName ?? conversation.userName;

  const message = nextMessage(held, {
    author: 'user',
    status: 'received',
    turnId: turn.id,
    text,
    attachments,
    metadata,
    context,
    ...extra,
  });
  message.receipt = {
    id: message.id,
    conversationId: conversation.id,
    turnId: turn.id,
    expectedAt: iso(expectedAt(turn, now)),
    availability: toAvailability(presenceAt(life, now)),
  };
  tx.defer(store.insertMessage(tx, message.clientId === null ? { ...message, receipt: null } : message));
  emit(held, turn, 'message.received', { messageId: message.id, clientId: message.clientId, text });
  if (owed) disclose(held, turn);
  return message;
}

async function askForScreening(held: Held, message: store.MessageRow): Promise<void> {
  const { tx, conversation, now } = held;
  const added = await store.ensureStep(tx, { kind: 'screen', subject: conversation.id, dueAt: now, lane: 'live' });
  if (added.length > 0) conversation.screenedSeq = message.seq - 1;
  held.due.push(...added);
}

/** Any message answers the openers so far, and one may ask for an end to them. */
function hearUser(held: Held, text: string): void {
  const { conversation, now } = held;
  conversation.lastInboundAt = now;
  conversation.openerCount = { ...conversation.openerCount, unanswered: 0, tries: 0 };
  if (asksToStop(text)) conversation.openers = false;
  watchForOpeners(held);
}

/** `at` is for a message that was written earlier than it is handed in. */
export async function receiveMessage(held: Held, posted: NewMessage, at?: Instant): Promise<Receipt> {
  const { text, attachments, clientId } = posted;
  const [{ first, ...identity }, sent] = await Promise.all([
    identify(held, clientId, ['user', text, attachments]),
    sentThisMinute(held),
  ]);
  if (first?.receipt) return first.receipt;
  if (first) throw reusedClientId(clientId);

  const crisis = crisisLanguage(wholeText(posted));
  countMessage(held, sent, crisis !== null);
  const { failedTurnId } = held.conversation;
  const urgent =
    crisis !== null ||
    (failedTurnId !== null && (await store.findTurn(held.tx, failedTurnId))?.progress.urgent === true);
  const looping = breakLoop(held);
  let receipt: Receipt | null = null;
  async function receive(turn: Turn): Promise<void> {
    const message = record(held, turn, posted, at === undefined ? identity : { ...identity, at });
    receipt = message.receipt;
    await rememberOnRequest(held, message);
    if (crisis) await raiseCrisis(held, turn, message, 'phrase', crisis);
    else if (isOn(held, 'safety')) await askForScreening(held, message);
    if (looping)
      emit(held, turn, 'safety.flagged', {
        category: 'loop',
        source: 'limit',
        messageId: message.id,
        detail: 'The conversation is paused.',
      });
  }
  await transition(held, { type: 'message', urgent }, { receive });
  hearUser(held, text);
  planSleep(held);
  if (!receipt) throw new Error('The rules gave a message no turn.');
  return receipt;
}

/** Stores a user's message and opens a turn for it, or joins the open one, in one transaction. */
export function acceptMessage(engine: Engine, posted: NewMessage): Promise<Result<Receipt>> {
  return holdConversationOf(engine, posted.personaId, posted.userId, (held) => receiveMessage(held, posted), 'accept');
}
