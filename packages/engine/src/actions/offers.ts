// Decides which actions a draft is offered. A call of any other action is refused.

import type { Turn } from '@kith/core';
import * as store from '@kith/store';
import { ACTION_DEFAULTS, type Offer, toOffer } from './definitions.ts';

const MAX_ACTS = 5;

export interface TurnContext {
  turn: Turn;
  /** In a room, the persona whose turn it is. */
  personaId: string | null;
  calls: store.CallRow[];
  history: store.HistoryLine[];
  pending: store.Unsettled[];
}

export const isSetReminder = (call: store.CallRow): boolean =>
  call.reminderTurnId !== null || call.remindAt === store.REPEATS;

/** Tells whether a line is by the user whom a call was made for. In a direct chat, neither names a user. */
export const isByUserOf = (call: store.CallRow, { author, userId }: store.HistoryLine): boolean =>
  author === 'user' && userId === call.userId;

/**
 * Tells whether the user wrote after being asked to confirm the call, and before it expired. Only such a message counts
 * as an answer: an action's result never does, nor a line of anyone else in a room.
 */
export function userMayHaveAnswered(call: store.CallRow, { personaId, history, pending }: TurnContext): boolean {
  const asked = history.find(
    (line) => line.author === 'persona' && line.personaId === personaId && line.seq > call.seq,
  );
  const waits = call.status === 'waiting' && call.approval === 'user';
  if (!waits || !asked) return false;
  return pending.some((line) => isByUserOf(call, line) && line.seq > asked.seq && line.at < (call.expiresAt ?? 0));
}

const implicitOffer = (name: string): store.ActionOffer => ({
  id: name,
  name,
  description: null,
  parameters: null,
  ...ACTION_DEFAULTS,
});

/**
 * Lists the actions that a draft may call. An action that makes the persona write again later is offered only when the
 * user has just written, so that the persona cannot keep itself going. A crisis gets only `hand_off`, since nothing may
 * delay its reply.
 */
export function offersIn(context: TurnContext, actions: store.ActionOffer[]): Offer[] {
  const { turn, calls, pending } = context;
  const { acts, urgent, handedOff, redo } = turn.progress;
  if (acts >= MAX_ACTS || handedOff) return [];
  if (urgent) return actions.filter(({ name }) => name === 'hand_off').map(toOffer);
  // The reply that this one replaces has acted on these messages already.
  if (redo?.hasActed && pending.every(({ wasSettled }) => wasSettled)) return [];
  if (!pending.some(({ author }) => author === 'user'))
    return actions.filter(({ name, approval }) => approval === 'none' && name !== 'set_reminder').map(toOffer);
  return [
    ...actions,
    ...(calls.some(isSetReminder) ? [implicitOffer('cancel_reminder')] : []),
    ...(calls.some((call) => userMayHaveAnswered(call, context)) ? [implicitOffer('confirm_call')] : []),
  ].map(toOffer);
}
