import { type Caller, invalidRequest, type NewRoomMessage, type RoomReceipt } from '@kith/contracts';
import type { LockedConversation } from '../conversation/lock.ts';
import { sendMessage } from '../conversation/messages.ts';
import { keysOf, seatsOf } from '../conversation/seats.ts';
import { discloseBeforeSpeaking } from '../conversation/state/disclosure.ts';
import { resolveAttachments } from '../files/attach.ts';
import { planSleep } from '../memory/sleep.ts';
import { applyToTurn, cuePersonas, endHandOff } from '../transition/apply.ts';
import { judgeOwnLine, withinDepth } from '../transition/relay.ts';
import { identifyLine, receiptOf, writerOf } from './line.ts';
import type { LockedRoom } from './lock.ts';

/** Brings the persona that a request names into view. */
export async function requireSeat(locked: LockedRoom, personaId: string): Promise<LockedConversation> {
  const [seat] = await seatsOf(locked, keysOf(locked.room, [personaId]));
  if (seat) return seat;
  const message = `This room has no persona with the id ${JSON.stringify(personaId)}`;
  throw invalidRequest([{ path: 'personaId', message }]);
}

/** Has a persona say exactly this text. Its own draft is dropped, and other personas may answer as they would a reply. */
export async function sayAsPersona(
  locked: LockedRoom,
  personaId: string,
  posted: NewRoomMessage,
  caller?: Caller,
): Promise<RoomReceipt> {
  const { room } = locked;
  const { text, metadata, mentions, replyTo = null } = posted;
  const { first, ...identity } = await identifyLine(locked, posted);
  if (first) return receiptOf(locked, first);

  const seat = await requireSeat(locked, personaId);
  const attachments = await resolveAttachments(locked, posted.attachments, { caller });
  const line = { text, mentions, replyTo: await writerOf(locked, posted.replyTo) };
  const { toPersonas, toUsers, answering } = await judgeOwnLine(seat, room, line, []);
  endHandOff(seat);
  await applyToTurn(seat, { type: 'interjection' });
  await discloseBeforeSpeaking(seat, null);
  const fields = { text, attachments, metadata, replyTo, toPersonas, toUsers, ...identity };
  const message = sendMessage(seat, null, { author: 'persona', ...fields });

  room.relayed = {};
  await cuePersonas(locked, withinDepth(room, answering, 1), message, { userId: null, hop: 1, urgent: false });
  planSleep(locked);
  return receiptOf(locked, message);
}
