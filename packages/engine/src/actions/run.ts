import { clipped } from '@kith/brain';
import {
  type ActionRequest,
  cleanText,
  DAY,
  type DueStep,
  iso,
  MINUTE,
  type Outbound,
  type OutboundResult,
  parseRetryAfter,
  SECOND,
} from '@kith/contracts';
import * as store from '@kith/store';
import { finishItemStep } from '../conversation/finish-step.ts';
import { type LockedConversation, withConversationIfExists } from '../conversation/lock.ts';
import type { Engine } from '../engine.ts';
import { NotNow } from '../models/slots.ts';
import type { Handlers } from '../step.ts';
import { isTransientStatus } from '../tools/failure.ts';
import { MOST_KEPT } from '../tools/result.ts';
import { succeeded } from '../webhooks/attempt.ts';
import { signedRequest } from '../webhooks/signing.ts';
import { placeOf } from './calls.ts';
import { toOffer } from './definitions.ts';
import { isByUserOf } from './offers.ts';
import { type Ending, endCall, record, report, scheduleCall } from './record.ts';
import { faultInArguments } from './schema.ts';
import { type Try, tryTool, uncertain } from './tool-call.ts';

/** A user may be waiting, so there are few tries, and they are close together. */
const MAX_TRIES = 3;
const LONGEST_WAIT = 30 * SECOND;

/**
 * Finishes a call's step and runs `work` under the lock, unless a decision or another copy of this job has moved the
 * step.
 */
function commit(
  engine: Engine,
  step: DueStep,
  work: (locked: LockedConversation, call: store.ListedCall) => Promise<void>,
): Promise<DueStep[]> {
  return finishItemStep(engine, step, store.findCall, work);
}

function endAndReport(locked: LockedConversation, call: store.CallRow, ending: Ending): Promise<void> {
  endCall(locked, call, ending);
  return report(locked, call);
}

const ACTION_REMOVED = 'The action was taken away.';

async function actionOf(sql: store.Sql, personaKey: string, call: store.CallRow): Promise<store.ActionRow | undefined> {
  const action = await store.findAction(sql, personaKey, call.name);
  return action?.id === call.actionId ? action : undefined;
}

/**
 * Expires a call that nobody decided. If the user wrote in time and the persona has not read it yet, the expiry is put
 * off for up to a day.
 */
async function expire(locked: LockedConversation, call: store.CallRow): Promise<void> {
  const { tx, persona, now } = locked;
  if (!(await actionOf(tx, persona.key, call)))
    return endAndReport(locked, call, { status: 'refused', error: ACTION_REMOVED });
  const expiresAt = call.expiresAt ?? now;
  const unread = call.approval === 'user' ? await store.unsettledMessages(tx, call.conversationId) : [];
  if (
    now < expiresAt + DAY &&
    unread.some((line) => isByUserOf(call, line) && line.seq > call.seq && line.at < expiresAt)
  )
    return scheduleCall(locked, call, now + 5 * MINUTE);
  // A user who was asked and let the question lapse needs no report of the expiry.
  const quiet = call.approval === 'user' && call.unreported === null;
  return endAndReport(locked, call, { status: 'expired', error: 'Nobody decided in time.', quiet });
}

/**
 * Ends a call whose action was removed or changed while it waited, or gives null. After a try the call counts as failed
 * and not as refused, since the action may have run.
 */
async function whyNotRun(
  call: store.CallRow,
  action: store.ActionRow | undefined,
  { tried }: { tried: boolean },
): Promise<Ending | null> {
  const stopped = (error: string): Ending => ({ status: tried ? 'failed' : 'refused', error });
  if (!action) return stopped(ACTION_REMOVED);
  if (action.approval !== 'none' && action.approval !== call.approval)
    return stopped('The action now needs another approval.');
  const fault = await faultInArguments(toOffer(action).parameters, call.arguments);
  return fault ? stopped(`The action has changed. ${fault}`) : null;
}

function bodyOf(call: store.ListedCall): ActionRequest {
  const { id, name, personaId, turnId, metadata } = call;
  const data = { name, arguments: call.arguments, personaId, ...placeOf(call), turnId, metadata };
  return { id, type: 'action.call', timestamp: iso(call.createdAt), data };
}

const isTransient = (status: number | null): boolean => status === null || isTransientStatus(status);

/**
 * Turns an action's HTTP answer into an ending. The body of a 4xx is the action's own refusal, so the model sees it.
 * The body of any other failure is only for the operator.
 */
function endingOf(answer: OutboundResult): Ending {
  if (answer.status === null) return { status: 'failed', error: answer.error };
  const text = clipped(cleanText(answer.body).trim(), MOST_KEPT);
  if (succeeded(answer)) return { status: 'succeeded', result: text };
  const error = `It answered ${answer.status}`;
  if (answer.status < 400) return { status: 'failed', error: `${error}. Redirects are not followed` };
  return answer.status < 500
    ? { status: 'failed', error, result: text }
    : { status: 'failed', error: text ? `${error}: ${clipped(text, 500)}` : error };
}

async function retryOrEnd(
  locked: LockedConversation,
  call: store.CallRow,
  { ending, mayRetry }: Pick<Try, 'ending' | 'mayRetry'>,
  askedMs = 0,
): Promise<void> {
  call.attempts += 1;
  const waitMs = Math.max(askedMs, call.attempts * SECOND);
  if (!mayRetry || call.attempts >= MAX_TRIES || waitMs > LONGEST_WAIT) return endAndReport(locked, call, ending);
  record(locked, call, 'retried', 'kith', { error: ending.error, waitMs });
  scheduleCall(locked, call, locked.now + waitMs);
}

function takeAnswer(locked: LockedConversation, call: store.CallRow, answer: OutboundResult): Promise<void> {
  const asked = answer.status === null ? null : parseRetryAfter(answer.retryAfter, locked.now);
  return retryOrEnd(locked, call, { ending: endingOf(answer), mayRetry: isTransient(answer.status) }, asked ?? 0);
}

/** Deals with a call that another job has sent. That job may still be waiting for the answer, or may have died. */
async function awaitSender(locked: LockedConversation, call: store.ListedCall): Promise<void> {
  if (call.answerBy !== null && locked.now < call.answerBy) return scheduleCall(locked, call, call.answerBy);
  return retryOrEnd(locked, call, { ending: uncertain('Its answer was lost'), mayRetry: false });
}

/** Records a try of a tool. The answer to a call that is sent only once counts even if another job has moved the step. */
async function takeTry(engine: Engine, step: DueStep, call: store.CallRow, outcome: Try): Promise<DueStep[]> {
  if (!outcome.sentOnce)
    return commit(engine, step, (locked, current) =>
      current.answerBy ? awaitSender(locked, current) : retryOrEnd(locked, current, outcome),
    );
  const result = await withConversationIfExists(engine, call.conversationId, async (locked) => {
    await store.dropStep(locked.tx, 'act', step.subject);
    const current = await store.findCall(locked.tx, call.id);
    if (current?.status === 'running') await retryOrEnd(locked, current, outcome);
  });
  return result?.due ?? [];
}

/** Runs the `act` step: expires a call that nobody decided, or makes one try. Nothing is locked during the request. */
async function run(engine: Engine, outbound: Outbound, step: DueStep, attempts: number): Promise<DueStep[]> {
  const { db, clock } = engine;
  const call = await store.findCall(db, step.subject.split('.')[1] ?? '');
  const chat = call && (await store.loadSnapshot(db, call.conversationId, clock.now()));
  if (!chat || call.status !== 'running') return commit(engine, step, expire);
  // A decision moves the step before it lets the call run. This job may be the expiry that it replaced.
  if (!(await store.lockStep(db, step))) return [];
  if (call.answerBy) return commit(engine, step, awaitSender);
  const { persona } = chat;
  if (persona.paused) throw new NotNow(10 * SECOND);

  const action = await actionOf(db, persona.key, call);
  const rejection = await whyNotRun(call, action, { tried: call.attempts > 0 || attempts > 1 });
  if (rejection) return commit(engine, step, (locked, current) => endAndReport(locked, current, rejection));
  engine.tracer?.current()?.set({ 'gen_ai.tool.name': action?.name, 'gen_ai.tool.call.id': call.id });
  if (action && !action.url) return takeTry(engine, step, call, await tryTool(engine, outbound, call, action, chat));
  const signer = action as store.ActionRow & { url: string; secret: string };
  const request = signedRequest(signer, bodyOf(call), clock.now(), signer.timeoutSeconds * SECOND);
  const answer = await outbound.post({ ...request, headers: { ...request.headers, 'idempotency-key': call.id } });
  return commit(engine, step, (locked, current) => takeAnswer(locked, current, answer));
}

export function actionSteps(outbound: Outbound): Handlers {
  return {
    act: {
      run: (engine, step, _signal, attempts) => run(engine, outbound, step, attempts),
      giveUp: (engine, step, { detail }) =>
        commit(engine, step, (locked, call) =>
          endAndReport(locked, call, call.answerBy ? uncertain(detail) : { status: 'failed', error: detail }),
        ),
    },
  };
}
