// The messages that a turn has to answer: it adopts them from a failed turn, marks them read, and settles them.
import type { Outcome } from '@kith/contracts';
import type { Turn } from '@kith/core';
import * as store from '@kith/store';
import { emitEvent } from '../conversation/events.ts';
import type { LockedConversation } from '../conversation/lock.ts';
import { saveTurns } from '../conversation/save.ts';
import { settleReports } from './planned.ts';

/** Tells whether the persona has a failed turn that was urgent. The next turn adopts its messages, and so is urgent too. */
export async function failedTurnWasUrgent({ tx, seat: { failedTurnId } }: LockedConversation): Promise<boolean> {
  return failedTurnId !== null && (await store.findTurn(tx, failedTurnId))?.progress.urgent === true;
}

export async function adopt(locked: LockedConversation, turn: Turn): Promise<void> {
  if (!locked.seat.failedTurnId) return;
  const { opening } = turn.progress;
  if (opening && (await store.unsettledMessages(locked.tx, locked.seat.id)).length > 0) {
    turn.progress.opening = { ...opening, hasAdopted: true };
    turn.progress.urgent ||= await failedTurnWasUrgent(locked);
  }
  // The query reads the failed turn's code, and that turn may have failed in this transaction.
  saveTurns(locked);
  await store.adoptUnsettled(locked.tx, locked.seat.id, turn.id);
  locked.seat.failedTurnId = null;
  locked.unsettled = undefined;
}

export async function markRead(locked: LockedConversation, turn: Turn): Promise<void> {
  const unread = (await unsettledOf(locked, turn)).filter(({ readAt }) => readAt === null);
  if (unread.length === 0) return;
  const ids = idsOf(unread);
  for (const message of unread) message.readAt = locked.now;
  locked.tx.defer(store.markRead(locked.tx, locked.seat.id, ids.messageIds, locked.now));
  emitEvent(locked, turn, 'message.read', ids);
}

export async function settle(locked: LockedConversation, turn: Turn, outcome: Outcome): Promise<void> {
  const messages = await unsettledOf(locked, turn);
  locked.unsettled = undefined;
  locked.tx.defer(store.settleMessages(locked.tx, locked.seat.id, idsOf(messages).messageIds));
  const ids = idsOf(messages.filter(({ wasSettled }) => !wasSettled));
  emitEvent(locked, turn, 'turn.completed', { outcome, ...ids });
  await settleReports(locked, turn, outcome);
}

/** Gives the messages that a turn has yet to answer. */
export async function unsettledOf(locked: LockedConversation, turn: Turn): Promise<store.Unsettled[]> {
  locked.unsettled ??= await store.unsettledMessages(locked.tx, locked.seat.id);
  return locked.unsettled.filter(({ turnId }) => turnId === turn.id);
}

function idsOf(messages: store.Unsettled[]): { messageIds: string[]; clientIds: string[] } {
  return { messageIds: messages.map(({ id }) => id), clientIds: messages.flatMap(({ clientId }) => clientId ?? []) };
}
