import type { Caller, Result } from '@kith/contracts';
import type { Turn } from '@kith/core';
import * as memory from '@kith/memory';
import * as store from '@kith/store';
import { emitEvent } from '../conversation/events.ts';
import type { LockedConversation } from '../conversation/lock.ts';
import { everySeat } from '../conversation/seats.ts';
import type { Engine } from '../engine.ts';
import { releaseFiles } from '../files/attach.ts';
import { applyToTurn } from '../transition/apply.ts';
import { type OldText, retireCopies } from './copies.ts';
import { removeFromLog } from './log.ts';
import { checkRestarts } from './restarts.ts';
import { type Retired, retire } from './retire.ts';
import { aboutMessage, findTarget, withTarget } from './target.ts';

/** Ends the turns of a seat that had nothing to answer but what is now deleted, and no other reason to speak. */
async function endEmptiedTurns(locked: LockedConversation, deleted: Retired): Promise<void> {
  const { tx, seat, turn: open } = locked;
  if (!open && !seat.failedTurnId) return;
  const lines = await store.unsettledMessages(tx, seat.id);
  locked.unsettled = lines;
  const failed = seat.failedTurnId === null ? undefined : await store.findTurn(tx, seat.failedTurnId);
  const hasOwnReason = (turn: Turn | null | undefined, id: string): boolean =>
    turn?.id === id && turn.progress.opening !== null;
  const turnIds = lines
    .flatMap(({ id, turnId }) => (turnId && deleted.some((message) => message.id === id) ? turnId : []))
    .filter((id) => lines.every(({ turnId, hidden }) => turnId !== id || hidden))
    .filter((id) => !hasOwnReason(open ?? failed, id));
  // A failed turn is opened again, so that ending it settles its messages.
  if (failed && turnIds.includes(failed.id)) await applyToTurn(locked, { type: 'retry', turn: failed });
  if (turnIds.length > 0) await applyToTurn(locked, { type: 'withdrawn', turnIds });
}

/** Deletes messages with all that came from them. The caller runs `retireCopies` after the commit. */
export async function removeMessages(locked: LockedConversation, messages: Retired): Promise<void> {
  const { tx, conversation, now } = locked;
  const ids = messages.map(({ id }) => id);
  for (const message of messages) {
    await removeFromLog(locked, message);
    emitEvent(locked, null, 'message.deleted', aboutMessage(locked, message));
  }
  await retire(locked, messages, { isEdit: false });
  await store.blankMessages(tx, ids, now);
  for (const id of ids) conversation.searchSize += await memory.replaceTerms(tx, id, null);
  await releaseFiles(tx, ids);
  for (const seat of await everySeat(locked)) await endEmptiedTurns(seat, messages);
}

/** Deletes a message. Deleting it again succeeds, and emits no event. */
export async function deleteMessage(engine: Engine, id: string, caller: Caller): Promise<Result<void>> {
  const known = await findTarget(engine, id, caller);
  const { value, due } = await withTarget(engine, known, async (locked, message): Promise<OldText> => {
    if (message.deletedAt === null) {
      // A key may be moderating, which must not wait.
      if (caller.role === 'user') await checkRestarts(locked);
      await removeMessages(locked, [message]);
    }
    return { message, until: message.deletedAt ?? locked.now, room: locked.room };
  });
  return { value: undefined, due: [...due, ...(await retireCopies(engine, value))] };
}
