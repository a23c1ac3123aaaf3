// Which actions a draft is offered. A call of any other is refused.

import type { Turn } from '@kith/core';
import type * as store from '@kith/store';
import { described, type Offer, USUAL } from './definitions.ts';

const MAX_ACTS = 5;

export interface TurnContext {
  turn: Turn;
  calls: store.CallRow[];
  history: store.HistoryLine[];
  pending: store.Unsettled[];
}

export const isSetReminder = (call: store.CallRow): boolean => call.reminderTurnId !== null;

/** Only a message that the user wrote after being asked, and in time, is an answer. No action's result can stand in for one. */
export function userMayHaveAnswered(call: store.CallRow, { history, pending }: TurnContext): boolean {
  const asked = history.find(({ author, seq }) => author === 'persona' && seq > call.seq);
  const waits = call.status === 'waiting' && call.approval === 'user';
  return waits && asked !== undefined && pending.some(({ seq, at }) => seq > asked.seq && at < (call.expiresAt ?? 0));
}

const own = (name: string): store.ActionOffer => ({ id: name, name, description: null, parameters: null, ...USUAL });

/**
 * What would have the persona write again later needs a user who has just written, so that it cannot keep itself
 * going. In a crisis nothing may hold the reply up.
 */
export function offersIn(context: TurnContext, actions: store.ActionOffer[]): Offer[] {
  const { turn, calls, pending } = context;
  const { acts, urgent, handedOff } = turn.progress;
  if (acts >= MAX_ACTS || handedOff) return [];
  if (urgent) return actions.filter(({ name }) => name === 'hand_off').map(described);
  if (pending.length === 0)
    return actions.filter(({ name, approval }) => approval === 'none' && name !== 'set_reminder').map(described);
  return [
    ...actions,
    ...(calls.some(isSetReminder) ? [own('cancel_reminder')] : []),
    ...(calls.some((call) => userMayHaveAnswered(call, context)) ? [own('confirm_call')] : []),
  ].map(described);
}
