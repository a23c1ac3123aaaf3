// Each step of a call goes into its row, the audit log and its turn's trace, in one transaction.
import { actionText, outcomeReason } from '@kith/brain';
import { type CallOutcome, iso, MINUTE } from '@kith/contracts';
import * as store from '@kith/store';
import { deferSteps, emit, type Held } from '../conversation/hold.ts';
import { planTurn } from '../openers/request.ts';
import { addToTrace, transition } from '../turn/transition.ts';
import { SHOWN_FOR } from './offers.ts';

export interface Ending {
  status: CallOutcome;
  result?: string | null;
  error?: string | null;
}

/** A user who has written this recently is awake, whatever the hour. */
const STILL_THERE = 15 * MINUTE;

const causeOf = ({ turnId: id, trigger }: store.CallRow): { id: string; trigger: store.CallRow['trigger'] } => ({
  id,
  trigger,
});

export const stepSubjectOf = ({ conversationId, id }: store.CallRow): string => `${conversationId}.${id}`;

/** The call's one step: at its expiry while it waits, and else at its next try. */
export function actAt(held: Held, call: store.CallRow, dueAt: number): void {
  deferSteps(held, store.putStep(held.tx, { kind: 'act', subject: stepSubjectOf(call), dueAt, lane: 'live' }));
}

/** `by` is a key's id, `user`, `persona` or `kith`. The audit log gets no argument and no result. */
export function record(held: Held, call: store.CallRow, step: string, by: string, data: object = {}): void {
  const { tx, conversation, now } = held;
  const action = `action.${step}`;
  // A name that is no action's is the model's own text.
  const name = call.known ? call.name : null;
  tx.defer(store.saveCall(tx, call));
  tx.defer(
    store.appendAudit(tx, {
      at: now,
      keyId: by,
      action,
      subject: call.id,
      name,
      userId: conversation.userId,
      fields: [],
    }),
  );
  const note = { name: action, data: { callId: call.id, action: call.name, ...data } };
  // The turn in which the user answers tells of the rest too.
  const { turn } = held;
  const turnIds = [call.turnId, ...(turn && (by === 'user' || turn.progress.awaits === call.id) ? [turn.id] : [])];
  for (const turnId of new Set(turnIds)) addToTrace(held, turnId, note);
}

export function announce(held: Held, call: store.CallRow): void {
  const { id: callId, name, approval } = call;
  const asked = { approval, arguments: call.arguments, expiresAt: iso(call.expiresAt) };
  record(held, call, 'requested', 'persona', asked);
  emit(held, causeOf(call), 'action.requested', { callId, name, ...asked });
}

export function end(
  held: Held,
  call: store.CallRow,
  { status, result = null, error = null }: Ending,
  by = 'kith',
): void {
  const { id: callId, name, approval } = call;
  Object.assign(call, { status, result, error, endedAt: held.now });
  if (call.reminderTurnId === null) call.shownUntil = held.now + SHOWN_FOR;
  record(held, call, status, by, { result, error });
  emit(held, causeOf(call), 'action.completed', { callId, name, approval, status, result, error });
}

/** Has the persona speak of a call that has ended: in the turn that made it or waits for it, or else in one of its own. */
export async function report(held: Held, call: store.CallRow): Promise<void> {
  const { turn, conversation, persona, user, now } = held;
  if (turn && turn.progress.sent === 0 && (turn.progress.awaits === call.id || turn.progress.acts.includes(call.id)))
    return transition(held, { type: 'returned', callId: call.id });
  // A user who lets a question lapse has answered it.
  if (call.status === 'expired' && call.approval === 'user') return;
  const anyHour = call.approval === 'user' || now - (conversation.lastInboundAt ?? 0) < STILL_THERE;
  const owed = [actionText(call, user.locale ?? persona.locale)];
  await planTurn(held, 'action', { reason: outcomeReason(call), anyHour, owed }, now);
}

/** Takes a waiting call's first decision. The caller reports a denial. */
export function decide(held: Held, call: store.CallRow, approve: boolean, by: string, reason?: string): void {
  Object.assign(call, { decidedBy: by, decidedAt: held.now });
  if (approve) {
    call.status = 'running';
    record(held, call, 'approved', by, { by });
    actAt(held, call, held.now);
    return;
  }
  held.tx.defer(store.dropStep(held.tx, 'act', stepSubjectOf(call)));
  const who = call.approval === 'user' ? 'The user' : 'A member of staff';
  end(held, call, { status: 'denied', error: `${who} said no${reason ? `: ${reason}` : '.'}` }, by);
}
