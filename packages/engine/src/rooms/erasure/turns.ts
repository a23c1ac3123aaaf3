// What an erasure does to the turns of a room's personas.
import type { Turn } from '@kith/core';
import * as store from '@kith/store';
import type { LockedConversation } from '../../conversation/lock.ts';
import { everySeat } from '../../conversation/seats.ts';
import { dropDraft } from '../../memory/stale.ts';
import { cancelPlanned } from '../../openers/request.ts';
import { applyToTurn } from '../../transition/apply.ts';

/** Tells whether a turn has no line left to answer, and no other reason to speak. */
async function isEmpty(locked: LockedConversation, id: string, turn?: Turn): Promise<boolean> {
  const { tx, seat } = locked;
  if (await store.hasCues(tx, id)) return false;
  const opening = turn?.progress.opening;
  return !opening || (opening.isReport === true && !(await store.hasUnreportedCalls(tx, seat.id)));
}

async function endEmptiedOfSeat(
  locked: LockedConversation,
  cues: store.LostCue[],
  calls: store.LostCall[],
): Promise<void> {
  const { tx, seat, turn: open } = locked;
  locked.unsettled = undefined;
  const failed = seat.failedTurnId === null ? undefined : await store.findTurn(tx, seat.failedTurnId);
  const turns = [open ?? [], failed ?? []].flat();
  const reporting = calls.length > 0 ? turns.filter(({ progress }) => progress.opening?.isReport) : [];

  const turnIds: string[] = [];
  for (const id of new Set([...cues.map(({ turnId }) => turnId), ...reporting.map(({ id }) => id)])) {
    const turn = turns.find((each) => each.id === id);
    if (await isEmpty(locked, id, turn)) turnIds.push(id);
  }
  if (failed && turnIds.includes(failed.id)) seat.failedTurnId = null;
  if (turnIds.length > 0) await applyToTurn(locked, { type: 'withdrawn', turnIds });

  for (const { id, reminderTurnId } of calls) {
    if (reminderTurnId) await cancelPlanned(locked, reminderTurnId, 'The reminder was erased.');
    if (locked.turn?.progress.awaits === id) await applyToTurn(locked, { type: 'returned', callId: id });
  }
}

/** Ends the turns that these deleted cues and calls leave with nothing to say, so that none of them calls a model. */
export async function endEmptiedTurns(
  locked: LockedConversation,
  cues: store.LostCue[],
  calls: store.LostCall[],
): Promise<void> {
  if (cues.length + calls.length === 0) return;
  for (const seat of await everySeat(locked)) {
    const isOwn = ({ seatId }: { seatId: string }): boolean => seatId === seat.seat.id;
    if (cues.some(isOwn) || calls.some(isOwn)) await endEmptiedOfSeat(seat, cues.filter(isOwn), calls.filter(isOwn));
  }
}

/** Drops all that the room's personas have recalled, found or drafted. A model call under way then changes nothing. */
export async function dropEveryDraft(locked: LockedConversation): Promise<void> {
  await store.clearRecalled(locked.tx, locked.conversation.id);
  for (const seat of await everySeat(locked)) {
    await dropDraft(seat);
    if (!seat.turn) continue;
    // The payer may be the one who was erased, and the next recall finds one again.
    seat.turn.progress.paidFor = undefined;
  }
}
