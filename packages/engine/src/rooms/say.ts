import { type Caller, invalidRequest, type NewRoomMessage, type RoomReceipt } from '@kith/contracts';
import type { LockedConversation } from '../conversation/lock.ts';
import { keysOf, seatsOf } from '../conversation/seats.ts';
import { resolveAttachments } from '../files/attach.ts';
import { unknownPersona } from '../memory/people.ts';
import { sayLine } from '../openers/speak.ts';
import { endHandOff } from '../transition/apply.ts';
import { identifyLine, receiptOf, writerOf } from './line.ts';
import type { LockedRoom } from './lock.ts';

/** Brings the persona that a request names into view. */
export async function requireSeat(locked: LockedRoom, personaId: string): Promise<LockedConversation> {
  const [seat] = await seatsOf(locked, keysOf(locked.room, [personaId]));
  if (seat) return seat;
  throw invalidRequest([unknownPersona('personaId', personaId)]);
}

/** Has a persona say exactly this text, for an operator. */
export async function sayAsPersona(
  locked: LockedRoom,
  personaId: string,
  posted: NewRoomMessage,
  caller?: Caller,
): Promise<RoomReceipt> {
  const { text, metadata, mentions, replyTo = null } = posted;
  const { first, ...identity } = await identifyLine(locked, posted);
  if (first) return receiptOf(locked, first);

  const seat = await requireSeat(locked, personaId);
  const attachments = await resolveAttachments(locked, posted.attachments, { caller });
  const address = { mentions, replyTo: await writerOf(locked, posted.replyTo) };
  endHandOff(seat);
  return receiptOf(locked, await sayLine(seat, { text, attachments, metadata, replyTo, ...identity }, address));
}
