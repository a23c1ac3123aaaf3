// Handles an action that a model asks for: it is validated, then authorized, and only then run.
import { isDeepStrictEqual } from 'node:util';
import { clipped, type RequestedAction } from '@kith/brain';
import { type Metadata, SECOND } from '@kith/contracts';
import type { Turn } from '@kith/core';
import * as store from '@kith/store';
import type { Parties } from '../conversation/audience.ts';
import type { LockedConversation } from '../conversation/lock.ts';
import { newId } from '../ids.ts';
import type { Asker } from '../models/call.ts';
import { applyToTurn } from '../transition/apply.ts';
import { searchFor } from './built-ins.ts';
import { askingLine, hasWrittenAgain, isAmbiguous, narrowToOneUser } from './caller.ts';
import type { Offer } from './definitions.ts';
import { type TurnContext, userMayHaveAnswered } from './offers.ts';
import { type Ending, endCall, recordDecision, recordRequest, scheduleCall } from './record.ts';
import { cancelReminder, setReminder } from './reminders.ts';
import { faultInArguments, readArguments } from './schema.ts';

const MOST_WAITING = 10;

/** An action that the model asked for, checked as far as it can be without the conversation's lock. */
export interface CheckedRequest {
  name: string;
  given: Metadata;
  offer: Offer | undefined;
  fault: string | null;
  /** What `search_memory` found. */
  found: string | null;
}

export async function checkRequest(
  asker: Asker & Parties,
  { name, arguments: written }: RequestedAction,
  offers: Offer[],
): Promise<CheckedRequest> {
  const offer = offers.find((each) => each.name === name.trim());
  const { given, fault: unreadable } = readArguments(written);
  const fault = offer ? (unreadable ?? (await faultInArguments(offer.parameters, given))) : null;
  const found = offer?.name === 'search_memory' && !fault ? await searchFor(asker, given) : null;
  return { name: clipped(name.trim(), 64), given, offer, fault, found };
}

/** Makes a call of no known action, for no user of a room, that needs no approval. */
export function blankCall(
  { conversation, seat, now }: LockedConversation,
  turn: Turn,
  name: string,
  given: Metadata,
): store.CallRow {
  return {
    id: newId('call', now),
    conversationId: seat.id,
    userId: null,
    turnId: turn.id,
    trigger: turn.trigger,
    seq: conversation.seq,
    name,
    actionId: null,
    arguments: given,
    metadata: {},
    runId: null,
    approval: 'none',
    status: 'running',
    result: null,
    error: null,
    attempts: 0,
    decidedBy: null,
    decidedAt: null,
    expiresAt: null,
    createdAt: now,
    endedAt: null,
    unreported: null,
    remindAt: null,
    reminderTurnId: null,
  };
}

async function newCall(
  locked: LockedConversation,
  context: TurnContext,
  { name, given, offer }: CheckedRequest,
): Promise<store.CallRow> {
  const { tx, conversation, room } = locked;
  const asking = askingLine(context);
  // A room's newest inbound message may be another user's.
  const metadata = room ? asking && (await store.findMessage(tx, asking.id))?.metadata : conversation.inboundMetadata;
  const known = { userId: asking?.userId ?? null, actionId: offer?.id ?? null, metadata: metadata ?? {} };
  return { ...blankCall(locked, context.turn, name, given), ...known };
}

/**
 * Finds an earlier call with the same name and arguments that is still open or unreported, or was made for the same
 * messages. A new call would have a new idempotency key, and so run the action a second time.
 */
function findDuplicate(
  { name, given }: CheckedRequest,
  { turn, calls, pending }: TurnContext,
): store.CallRow | undefined {
  const isRecent = ({ unreported, turnId, seq, endedAt }: store.CallRow): boolean =>
    endedAt === null ||
    (unreported !== null && unreported !== 'reminder') ||
    turnId === turn.id ||
    seq > (pending[0]?.seq ?? Infinity);
  return calls.find(
    (call) =>
      call.name === name &&
      !['invalid', 'refused'].includes(call.status) &&
      isRecent(call) &&
      isDeepStrictEqual(call.arguments, given),
  );
}

const refused = (error: string): Ending => ({ status: 'refused', error });

/** These actions are safe to run even if the user has written again since the draft began. */
const HARMLESS = ['search_memory', 'hand_off'];

function whyNotCall(
  { offer, fault }: CheckedRequest,
  duplicate: store.CallRow | undefined,
  { calls }: TurnContext,
  { isOvertaken }: { isOvertaken: boolean },
): Ending | null {
  if (!offer) return refused('You have no such action now.');
  if (fault) return { status: 'invalid', error: fault };
  if (duplicate)
    return { ...refused(`It is the same as the call ${duplicate.id}, whose outcome stands.`), quiet: true };
  if (isOvertaken && !HARMLESS.includes(offer.name))
    return refused('The user has written again, and may have changed their mind. You will see it next.');
  if (offer.approval !== 'none' && calls.filter(({ status }) => status === 'waiting').length >= MOST_WAITING)
    return refused(`${MOST_WAITING} calls are waiting already.`);
  return null;
}

/** Finds the call that a `confirm_call` decides, or gives the refusal if there is none. */
function callToConfirm({ given }: CheckedRequest, context: TurnContext): store.CallRow | Ending {
  const call = context.calls.find(({ id }) => id === given.id);
  return call && userMayHaveAnswered(call, context)
    ? call
    : refused('No call with that id waits for the user’s answer.');
}

/** Runs a built-in action and gives how it ended, or gives null if the action is not built in. */
async function runBuiltIn(
  locked: LockedConversation,
  call: store.CallRow,
  { found }: CheckedRequest,
  { calls, pending }: TurnContext,
): Promise<Ending | null> {
  if (call.name === 'search_memory') return { status: 'succeeded', result: found, quiet: pending.length === 0 };
  if (call.name === 'set_reminder') return setReminder(locked, call, calls);
  if (call.name === 'cancel_reminder') return cancelReminder(locked, call, calls);
  // A hand-off is quiet, so that no later turn reports it: only the turn that hands off says so.
  return call.name === 'hand_off' ? { status: 'succeeded', quiet: true } : null;
}

async function makeCall(
  locked: LockedConversation,
  request: CheckedRequest,
  context: TurnContext,
  rejection: Ending | null,
): Promise<store.CallRow> {
  const { offer } = request;
  const call = await newCall(locked, context, request);
  if (offer && offer.approval !== 'none' && !rejection)
    Object.assign(call, {
      approval: offer.approval,
      status: 'waiting',
      unreported: 'waiting',
      expiresAt: locked.now + offer.expirySeconds * SECOND,
    });
  recordRequest(locked, call);
  const ending = rejection ?? (await runBuiltIn(locked, call, request, context));
  if (ending) endCall(locked, call, ending);
  else scheduleCall(locked, call, call.expiresAt ?? locked.now);
  return call;
}

/**
 * Stores the call, and has the turn draft again once there is something to report. This is part of the draft's commit,
 * so a call has its idempotency key before anything is sent, and a draft that runs twice makes one call.
 */
export async function act(
  locked: LockedConversation,
  request: CheckedRequest,
  seen: Omit<TurnContext, 'calls' | 'personaId'>,
): Promise<void> {
  const { tx, conversation, room, seat, persona, now } = locked;
  if (request.offer && !HARMLESS.includes(request.name) && isAmbiguous(seen)) return narrowToOneUser(locked, seen);
  // Limits, repeats, confirmations and cancellations all go by this list, and so by the one user.
  const userId = askingLine(seen)?.userId ?? null;
  const context = { ...seen, personaId: room && persona.id, calls: await store.shownCalls(tx, seat.id, now, userId) };
  const isOvertaken = await hasWrittenAgain(locked, seen.turn, userId);
  // A search changes nothing, so it may be repeated.
  const duplicate = request.name === 'search_memory' ? undefined : findDuplicate(request, context);
  const verdict =
    whyNotCall(request, duplicate, context, { isOvertaken }) ??
    (request.name === 'confirm_call' ? callToConfirm(request, context) : null);

  let call: store.CallRow;
  if (verdict && 'id' in verdict) {
    call = verdict;
    recordDecision(locked, call, { approve: request.given.approve === true, by: 'user' });
  } else call = await makeCall(locked, request, context, verdict);

  // A repeated request makes the earlier call unreported again, so that the next draft is told how it stands.
  if (duplicate && duplicate.status !== 'running')
    tx.defer(store.saveCall(tx, { ...duplicate, unreported: duplicate.unreported ?? duplicate.status }, now));
  const { id, status } = duplicate ?? call;
  const handedOff = call.name === 'hand_off' && call.status === 'succeeded';
  await applyToTurn(locked, { type: 'acted', awaits: status === 'running' ? id : null, handedOff });
  if (handedOff) Object.assign(conversation, { paused: true, handedOff });
}
