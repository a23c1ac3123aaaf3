// Each step of a call goes into its row, the audit log and its turn's trace, in one transaction.

import { type CallOutcome, iso, MINUTE } from '@kith/contracts';
import * as store from '@kith/store';
import { type Cause, emitEvent } from '../conversation/events.ts';
import { deferSteps, type LockedConversation } from '../conversation/lock.ts';
import { addToTrace } from '../conversation/trace.ts';
import { applyToTurn } from '../transition/apply.ts';
import { planReportTurn } from '../transition/planned.ts';

export interface Ending {
  status: CallOutcome;
  result?: string | null;
  error?: string | null;
  /** The user is not told of this ending. */
  quiet?: boolean;
}

/** A user who has written this recently is awake, whatever the hour. */
const STILL_THERE = 15 * MINUTE;

const causeOf = ({ turnId: id, trigger }: store.CallRow): Cause => ({ id, trigger });

/** Names the user of a room's call in its events. The user in view may be another. */
const userOf = ({ room }: LockedConversation, { userId }: store.CallRow): { userId?: string | undefined } =>
  room ? { userId: userId ?? undefined } : {};

const stepSubjectOf = ({ conversationId, id }: store.CallRow): string => `${conversationId}.${id}`;

/** Schedules the call's `act` step. A call has one: at its expiry while it waits, and otherwise at its next try. */
export function scheduleCall(locked: LockedConversation, call: store.CallRow, dueAt: number): void {
  deferSteps(locked, store.putStep(locked.tx, { kind: 'act', subject: stepSubjectOf(call), dueAt, lane: 'live' }));
}

/**
 * Saves a call, and notes one step of it in the audit log and the trace. `by` is a key's id, `user`, `persona`, `story` or
 * `kith`. The audit log gets no argument and no result.
 */
export function record(
  locked: LockedConversation,
  call: store.CallRow,
  step: string,
  by: string,
  data: object = {},
): void {
  const { tx, room, user, now } = locked;
  const action = `action.${step}`;
  // The name of an unknown action is text that the model wrote, so it stays out of the audit log.
  const name = call.actionId ? call.name : null;
  tx.defer(store.saveCall(tx, call, now));
  tx.defer(
    store.appendAudit(tx, {
      at: now,
      keyId: by,
      action,
      subject: call.id,
      name,
      userId: room ? call.userId : user.id,
      fields: [],
    }),
  );
  const note = { name: action, data: { callId: call.id, action: call.name, ...data } };
  // The open turn's trace gets the note too, if the user answered in that turn or if it waits for this call.
  const { turn } = locked;
  const turnIds = [call.turnId, ...(turn && (by === 'user' || turn.progress.awaits === call.id) ? [turn.id] : [])];
  for (const turnId of new Set(turnIds)) addToTrace(locked, turnId, note);
}

export function recordRequest(locked: LockedConversation, call: store.CallRow): void {
  const { id: callId, name, approval } = call;
  const asked = { approval, arguments: call.arguments, expiresAt: iso(call.expiresAt) };
  record(locked, call, 'requested', call.runId ? 'story' : 'persona', asked);
  emitEvent(locked, causeOf(call), 'action.requested', { callId, name, ...asked, ...userOf(locked, call) });
}

export function endCall(
  locked: LockedConversation,
  call: store.CallRow,
  { status, result = null, error = null, quiet }: Ending,
  by = 'kith',
): void {
  const { id: callId, name, approval } = call;
  Object.assign(call, { status, result, error, endedAt: locked.now, unreported: quiet || call.runId ? null : status });
  record(locked, call, status, by, { result, error });
  // Events cannot be forgotten, so what a search found stays out of them.
  const shown = name === 'search_memory' ? null : result;
  const ended = { callId, name, approval, status, result: shown, error };
  emitEvent(locked, causeOf(call), 'action.completed', { ...ended, ...userOf(locked, call) });
}

/** Has the persona report a call that has ended: in the turn that made it or waits for it, or else in a new turn. */
export async function report(locked: LockedConversation, call: store.CallRow): Promise<void> {
  const { turn, conversation, room, participants, now } = locked;
  if (turn && turn.progress.sent === 0 && (turn.progress.awaits === call.id || turn.id === call.turnId))
    return applyToTurn(locked, { type: 'returned', callId: call.id });
  const lastHeardAt = room ? conversation.lastMessageAt : participants.user.lastInboundAt;
  const anyHour = call.approval === 'user' || now - (lastHeardAt ?? 0) < STILL_THERE;
  if (call.unreported) await planReportTurn(locked, 'action', now, { anyHour });
}

/** Records the decision on a waiting call, and starts the call if it is approved. The caller reports a denial. */
export function recordDecision(
  locked: LockedConversation,
  call: store.CallRow,
  { approve, by, reason }: { approve: boolean; by: string; reason?: string | undefined },
): void {
  Object.assign(call, { decidedBy: by, decidedAt: locked.now });
  if (approve) {
    Object.assign(call, { status: 'running', unreported: null });
    record(locked, call, 'approved', by, { by });
    scheduleCall(locked, call, locked.now);
    return;
  }
  locked.tx.defer(store.dropStep(locked.tx, 'act', stepSubjectOf(call)));
  const who = call.approval === 'user' ? 'The user' : 'A member of staff';
  endCall(locked, call, { status: 'denied', error: `${who} said no${reason ? `: ${reason}` : '.'}` }, by);
}
