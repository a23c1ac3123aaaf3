import { type Caller, type Instant, iso, type NewMessage, type Receipt, type Result } from '@kith/contracts';
import { asksToStop, expectedAt, presenceAt, type Turn, toAvailability } from '@kith/core';
import * as store from '@kith/store';
import { emit, type Held, holdConversationOf } from '../conversation/hold.ts';
import { disclose, identify, nextMessage, owesDisclosure, reusedClientId } from '../conversation/speech.ts';
import type { Engine } from '../engine.ts';
import { rememberOnRequest } from '../memory/memories.ts';
import { planSleep } from '../memory/sleep.ts';
import { isOn } from '../models/call.ts';
import { watchForOpeners } from '../openers/own.ts';
import { raiseCrisis } from '../safety/crisis.ts';
import { breakLoop, callerFloods, countMessage, sentThisMinute, userFloods } from '../safety/limits.ts';
import { findCrisis } from '../safety/phrases.ts';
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
}

/** What is known of a message before its conversation is locked. */
interface Arrival {
  /** The language in which it signals a crisis. */
  crisis: string | null;
  /** Its caller has used up the replies that a crisis gets past a rate limit. */
  fromFlood?: boolean;
  /** Set for a message that was written earlier than it is handed in. */
  at?: Instant;
}

export async function receiveMessage(held: Held, posted: NewMessage, arrival: Arrival): Promise<Receipt> {
  const { crisis, fromFlood, at } = arrival;
  const { text, attachments, clientId } = posted;
  const [{ first, ...identity }, sent] = await Promise.all([
    identify(held, clientId, ['user', text, attachments]),
    sentThisMinute(held),
  ]);
  if (first?.receipt) return first.receipt;
  if (first) throw reusedClientId(clientId);

  countMessage(held, sent, crisis !== null);
  // A flood starts nothing that would call a model: no reply, no memory work and no opener.
  const flood = fromFlood || userFloods(held.engine, sent);
  const { failedTurnId } = held.conversation;
  const urgent =
    crisis !== null ||
    (failedTurnId !== null && (await store.findTurn(held.tx, failedTurnId))?.progress.urgent === true);
  const looping = breakLoop(held);
  let receipt: Receipt | null = null;
  async function receive(turn: Turn): Promise<void> {
    const message = record(held, turn, posted, at === undefined ? identity : { ...identity, at });
    receipt = message.receipt;
    if (!flood) await rememberOnRequest(held, message);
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
  await transition(held, flood ? { type: 'flood' } : { type: 'message', urgent }, { receive });
  hearUser(held, text);
  if (!flood) {
    watchForOpeners(held);
    planSleep(held);
  }
  if (!receipt) throw new Error('The rules gave a message no turn.');
  return receipt;
}

/** Stores a user's message and opens a turn for it, or joins the open one, in one transaction. */
export async function acceptMessage(engine: Engine, posted: NewMessage, caller?: Caller): Promise<Result<Receipt>> {
  const crisis = await findCrisis(posted);
  const fromFlood = crisis !== null && caller !== undefined && (await callerFloods(engine, caller));
  const receive = (held: Held): Promise<Receipt> => receiveMessage(held, posted, { crisis, fromFlood });
  return holdConversationOf(engine, posted.personaId, posted.userId, receive, 'accept');
}
