import { type Caller, iso, type NewMessage, type Receipt, type Result } from '@kith/contracts';
import { asksToStop, expectedAt, presenceAt, type Turn, toAvailability } from '@kith/core';
import * as store from '@kith/store';
import { identify, reusedClientId } from '../conversation/client-ids.ts';
import { emitEvent } from '../conversation/events.ts';
import { type LockedConversation, withConversationOf } from '../conversation/lock.ts';
import { nextMessage } from '../conversation/messages.ts';
import { requireMessageOf } from '../conversation/named-message.ts';
import { noteInbound, setUserName } from '../conversation/state/activity.ts';
import { countForTier, floodsTier, type ReachedLimit, reachedLimit } from '../conversation/state/allowance.ts';
import { disclose, isDisclosureDue } from '../conversation/state/disclosure.ts';
import { allowOpeners, markOpenersAnswered } from '../conversation/state/openers.ts';
import { breakLoop, callerFloods, countMessage, sentThisMinute, userFloods } from '../conversation/state/rate.ts';
import { markReadThrough } from '../conversation/state/read.ts';
import type { Engine } from '../engine.ts';
import { fileIdsOf, linkFiles, type Resolved, resolveAttachments } from '../files/attach.ts';
import { orderPerception, toPerceive } from '../media/perceive.ts';
import { rememberOnRequest } from '../memory/memories.ts';
import { planSleep } from '../memory/sleep.ts';
import { watchForOpeners } from '../openers/own.ts';
import { checkForCrisis } from '../safety/crisis.ts';
import { findCrisis, type Said } from '../safety/phrases.ts';
import { applyEffects, assignTurn } from '../transition/apply.ts';
import { failedTurnWasUrgent } from '../transition/unsettled.ts';

/** What is found out about a message before its conversation is locked. */
export interface Checks {
  /** The language in which the message signals a crisis, or null if it signals none. */
  crisis: string | null;
  /** True if the caller is over its rate limit, and has also had the few extra replies that crisis messages get. */
  callerFloods: boolean;
}

export async function checkBeforeLock(engine: Engine, posted: Said, caller?: Caller): Promise<Checks> {
  const crisis = await findCrisis(posted);
  return { crisis, callerFloods: crisis !== null && caller !== undefined && (await callerFloods(engine, caller)) };
}

/** Counts a message against its user's limits, or refuses it. A crisis is never refused, but may be part of a flood. */
export function countAgainstLimits(
  locked: LockedConversation,
  { sent, reached }: { sent: number; reached: ReachedLimit | null },
  checks: Checks,
): { flood: boolean } {
  const urgent = checks.crisis !== null;
  countForTier(locked, reached, { urgent });
  countMessage(locked, sent, { urgent });
  return { flood: checks.callerFloods || userFloods(locked.engine, sent) || floodsTier(reached) };
}

/** Stores a user's message and gives it a turn, in one transaction. */
export async function acceptMessage(engine: Engine, posted: NewMessage, caller?: Caller): Promise<Result<Receipt>> {
  const checks = await checkBeforeLock(engine, posted, caller);
  const options = fileIdsOf(posted.attachments).length > 0 ? {} : { sharedAs: 'accept' };
  return withConversationOf(engine, posted, options, (locked) => receiveMessage(locked, posted, checks, caller));
}

/** Does the part of accepting a message that runs under the lock. A repeat of a client id gets the first receipt. */
export async function receiveMessage(
  locked: LockedConversation,
  posted: NewMessage,
  checks: Checks,
  caller?: Caller,
): Promise<Receipt> {
  const { text, clientId, replyTo } = posted;
  const { crisis } = checks;
  const [{ first, ...identity }, sent, reached] = await Promise.all([
    identify(locked, clientId, ['user', text, posted.attachments, ...(replyTo ? [replyTo] : [])]),
    sentThisMinute(locked),
    reachedLimit(locked),
  ]);
  if (first?.receipt) return first.receipt;
  if (first) throw reusedClientId(clientId);
  if (replyTo) await requireMessageOf(locked, 'replyTo', replyTo);

  const resolved = await resolveAttachments(locked, posted.attachments, { caller, userId: locked.user.id });
  const { flood } = countAgainstLimits(locked, { sent, reached }, checks);
  const attachments = toPerceive(resolved, { flood });
  const urgent = crisis !== null || (await failedTurnWasUrgent(locked));
  const looping = breakLoop(locked);

  const { turn, effectsAfter } = await assignTurn(locked, flood ? { type: 'flood' } : { type: 'message', urgent });
  const { message, receipt } = storeMessage(locked, turn, { ...posted, attachments }, identity);
  if (!flood) await rememberOnRequest(locked, message);
  await checkForCrisis(locked, turn, message, crisis);
  if (looping) flagLoop(locked, turn, message.id);
  await applyEffects(locked, effectsAfter);

  markOpenersAnswered(locked);
  if (asksToStop(text)) allowOpeners(locked, false);
  // A flood starts nothing that would call a model: no reply, no memory work and no opener.
  if (!flood) {
    watchForOpeners(locked);
    planSleep(locked);
  }
  return receipt;
}

function storeMessage(
  locked: LockedConversation,
  turn: Turn,
  { text, attachments, metadata, userName, context, replyTo }: Resolved<NewMessage>,
  identity: Pick<store.MessageRow, 'clientId' | 'digest'>,
): { message: store.MessageRow; receipt: Receipt } {
  const { tx, conversation, participants, life, now } = locked;
  const disclosureDue = isDisclosureDue(locked);
  conversation.inboundMetadata = metadata;
  setUserName(locked, userName ?? participants.user.name);
  noteInbound(locked);

  const posted = { text, attachments, metadata, context: context ?? null, replyTo: replyTo ?? null, ...identity };
  const message = nextMessage(locked, { author: 'user', status: 'received', turnId: turn.id, ...posted });
  markReadThrough(locked, message.seq);
  const receipt = {
    id: message.id,
    conversationId: conversation.id,
    turnId: turn.id,
    expectedAt: iso(expectedAt(turn, now)),
    availability: toAvailability(presenceAt(life, now)),
  };
  // Only a message with a client id can be repeated, and a repeat gets the same receipt.
  tx.defer(store.insertMessage(tx, { ...message, receipt: message.clientId === null ? null : receipt }));
  linkFiles(locked, message);
  orderPerception(locked, message);
  emitEvent(locked, turn, 'message.received', {
    messageId: message.id,
    clientId: message.clientId,
    text,
    ...(replyTo && { replyTo }),
  });
  if (disclosureDue) disclose(locked, turn);
  return { message, receipt };
}

function flagLoop(locked: LockedConversation, turn: Turn, messageId: string): void {
  const detail = 'The conversation is paused.';
  emitEvent(locked, turn, 'safety.flagged', { category: 'loop', source: 'limit', messageId, detail });
}
