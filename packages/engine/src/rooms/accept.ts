import type { Caller, NewRoomMessage, Result, RoomReceipt } from '@kith/contracts';
import type { Verdict } from '@kith/core';
import * as store from '@kith/store';
import { userNameOf } from '../conversation/audience.ts';
import { emitEvent } from '../conversation/events.ts';
import { lineFieldsOf, nextMessage } from '../conversation/messages.ts';
import { noteInbound, setUserName } from '../conversation/state/activity.ts';
import { reachedLimit } from '../conversation/state/allowance.ts';
import { disclose, isDisclosureDue } from '../conversation/state/disclosure.ts';
import { sentThisMinute } from '../conversation/state/rate.ts';
import { markReadThrough } from '../conversation/state/read.ts';
import type { Engine } from '../engine.ts';
import { linkFiles, type Resolved, resolveAttachments } from '../files/attach.ts';
import { orderPerception, toPerceive } from '../media/perceive.ts';
import { rememberOnRequest } from '../memory/memories.ts';
import { planSleep } from '../memory/sleep.ts';
import { checkForCrisis } from '../safety/crisis.ts';
import { type Checks, checkBeforeLock, countAgainstLimits } from '../turn/accept.ts';
import { identifyLine, receiptOf, writerOf } from './line.ts';
import { type LockedRoom, withRoom, withRoomAs } from './lock.ts';
import { sayAsPersona } from './say.ts';
import { companyOf, handOut, judgeLine } from './speakers.ts';

/** Stores a line in a room and gives it to the turns of those who answer it, in one transaction. */
export async function postRoomMessage(
  engine: Engine,
  id: string,
  posted: NewRoomMessage,
  caller?: Caller,
): Promise<Result<RoomReceipt>> {
  const { userId, personaId } = posted;
  if (userId === undefined)
    return withRoom(engine, id, (locked) => sayAsPersona(locked, personaId as string, posted, caller));
  const checks = await checkBeforeLock(engine, posted, caller);
  const writer = { userId, mayAdmit: caller?.role !== 'user' };
  return withRoomAs(engine, id, writer, (locked) => receiveLine(locked, posted, checks, caller));
}

async function receiveLine(
  locked: LockedRoom,
  posted: NewRoomMessage,
  checks: Checks,
  caller?: Caller,
): Promise<RoomReceipt> {
  const { room, user, now } = locked;
  const [{ first, ...identity }, sent, reached, company] = await Promise.all([
    identifyLine(locked, posted),
    sentThisMinute(locked),
    reachedLimit(locked),
    companyOf(locked),
  ]);
  if (first) return receiptOf(locked, first);
  const resolved = await resolveAttachments(locked, posted.attachments, { caller, userId: user.id });
  const { flood } = countAgainstLimits(locked, { sent, reached }, checks);
  const attachments = toPerceive(resolved, { flood });

  const { text, mentions } = posted;
  const replyTo = await writerOf(locked, posted.replyTo);
  const line = { userId: user.id, personaId: null, text, mentions, replyTo, at: now };
  const verdict = judgeLine(locked, line, company);
  const message = storeLine(locked, { ...posted, attachments }, verdict, identity);
  await checkForCrisis(locked, null, message, checks.crisis);
  // A flood starts nothing that would call a model.
  if (flood) return receiptOf(locked, message);

  await rememberOnRequest(locked, message);
  if (Object.keys(room.relayed).length > 0) room.relayed = {};
  await handOut(locked, message, { ...verdict, recent: company.recent, urgent: checks.crisis !== null });
  planSleep(locked);
  return receiptOf(locked, message);
}

function storeLine(
  locked: LockedRoom,
  { text, attachments, metadata, userName, context, replyTo }: Resolved<NewRoomMessage>,
  { toPersonas, toUsers }: Verdict,
  identity: Pick<store.MessageRow, 'clientId' | 'digest'>,
): store.MessageRow {
  const { tx, conversation, participants, user } = locked;
  const disclosureDue = isDisclosureDue(locked);
  conversation.inboundMetadata = metadata;
  setUserName(locked, userName ?? participants.user.name);
  noteInbound(locked);

  const speaker = { userId: user.id, speakerName: userNameOf(locked), replyTo: replyTo ?? null, toPersonas, toUsers };
  const posted = { text, attachments, metadata, context: context ?? null, ...identity };
  // Every persona's history has the line at once. Its cues say who has yet to answer it.
  const message = nextMessage(locked, { author: 'user', status: 'settled', ...speaker, ...posted });
  markReadThrough(locked, message.seq);
  tx.defer(store.insertMessage(tx, message));
  linkFiles(locked, message);
  orderPerception(locked, message);
  emitEvent(locked, null, 'message.received', {
    messageId: message.id,
    clientId: message.clientId,
    text,
    ...lineFieldsOf(message),
  });
  if (disclosureDue) disclose(locked, null);
  return message;
}
