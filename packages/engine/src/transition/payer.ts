// One turn in a room may answer several users, and one of them pays for it.
import { isRequested, type Turn } from '@kith/core';
import * as store from '@kith/store';
import type { LockedConversation } from '../conversation/lock.ts';
import { checkBudgets, hasSpentOwn } from '../models/budget.ts';
import type { StepInput } from './apply.ts';

/** Each costs a query under the room's lock. A new line's writer is the first to be asked, so nobody is shut out. */
const MOST_ASKED = 10;

/** Finds a line or a call whose user has budget left, if the user in view has none. The operator always has. */
async function otherPayer(locked: LockedConversation, turn: Turn): Promise<string | undefined> {
  const { engine, tx, conversation, room, seat, persona, participants, variants } = locked;
  if (!room || !(await hasSpentOwn(locked, tx))) return undefined;
  for (const { paidFor, userId, tier } of await store.payersOf(tx, seat.id, MOST_ASKED)) {
    const served = store.personaIn({ variant: participants.persona.variant, tier }, persona, variants);
    const spender = { engine, conversation, room, persona: served, user: { id: userId ?? store.NOBODY } };
    if (paidFor !== turn.progress.paidFor && !(await hasSpentOwn(spender, tx))) return paidFor;
  }
  return isRequested(turn) ? turn.id : undefined;
}

/** Gives what a spent budget does to a turn whose wait has ended, or null if no budget is spent. */
export async function budgetInput(locked: LockedConversation, turn: Turn): Promise<StepInput | null> {
  const over = await checkBudgets(locked, locked.tx);
  if (!over) return null;
  const paidFor = await otherPayer(locked, turn);
  return paidFor ? { type: 'newPayer', paidFor } : { type: 'overBudget', until: over.until, recheckAt: over.recheckAt };
}
