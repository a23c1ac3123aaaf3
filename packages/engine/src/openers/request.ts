import { type DueStep, type Instant, KithError, type Parsed, type Result, SECOND } from '@kith/contracts';
import { openerMayGoAt, type Turn } from '@kith/core';
import * as store from '@kith/store';
import { audienceOf } from '../conversation/audience.ts';
import { digestOf, reusedClientId } from '../conversation/client-ids.ts';
import { finishItemStep } from '../conversation/finish-step.ts';
import { type LockedConversation, withConversation } from '../conversation/lock.ts';
import { requestsSubjectOf } from '../conversation/requests.ts';
import type { Engine } from '../engine.ts';
import type { Failure } from '../step.ts';
import { applyToTurn } from '../transition/apply.ts';
import { planTurn } from '../transition/planned.ts';
import { placeInLine } from './line.ts';
import { openRequested } from './requested.ts';
import { REFUSALS, recheckAt, whyBusy, whyScriptedDrops } from './rules.ts';

export function refusalOf(locked: LockedConversation): string | null {
  if (locked.room) return 'A persona speaks in a room only when it is addressed or asked to.';
  if (audienceOf(locked).hasMinor) return 'The user is a minor.';
  return locked.participants.user.openers === false ? REFUSALS.opted_out : null;
}

export function requestOpener(
  engine: Engine,
  id: string,
  { instruction, clientId, at }: Parsed<'requestOpener', 'body'>,
): Promise<Result<{ turnId: string }>> {
  return withConversation(engine, id, async (locked) => {
    const { tx, now, life, user } = locked;
    const digest = digestOf([instruction, at]);
    const first = clientId === undefined ? undefined : await store.findNamedTurn(tx, id, clientId);
    if (first && first.digest !== digest) throw reusedClientId(clientId);
    if (first) return { turnId: first.id };
    const refusal = refusalOf(locked);
    if (refusal) throw new KithError('openers_refused', `No opener may be sent. ${refusal}`);
    const dueAt = at === undefined ? openerMayGoAt(now, now, life, user.timezone) : Math.max(at, now);
    const turnId = await planTurn(locked, 'opener', { reason: instruction || null, anyHour: at !== undefined }, dueAt);
    if (clientId !== undefined) await store.nameTurn(tx, turnId, clientId, digest);
    return { turnId };
  });
}

export async function cancelPlanned(locked: LockedConversation, turnId: string, why: string): Promise<void> {
  const turn =
    (await store.dropStep(locked.tx, 'open', `${locked.seat.id}.${turnId}`)) &&
    (await store.findTurn(locked.tx, turnId));
  if (turn) await applyToTurn(locked, { type: 'opening', turn, refusal: why });
}

/** A report waits for a reply that is being written, and checks this often whether that has ended. */
const BEHIND_A_REPLY = 2 * SECOND;

function mayOpenAt(locked: LockedConversation, { progress: { opening }, createdAt }: Turn): Instant {
  const { now, life, room, user, turn: open } = locked;
  if (opening?.scripted && whyBusy(locked)) return recheckAt(now, createdAt);
  const at = opening?.anyHour ? now : openerMayGoAt(now, createdAt, life, room ? null : user.timezone);
  return opening?.isReport && open && open.state !== 'waiting' ? Math.max(at, now + BEHIND_A_REPLY) : at;
}

async function whyDrop(locked: LockedConversation, turn: Turn): Promise<string | null> {
  const { tx, seat } = locked;
  const { id, trigger, progress } = turn;
  if (progress.opening?.scripted) return whyScriptedDrops(locked, turn);
  if (trigger === 'opener') return refusalOf(locked);
  if (trigger === 'reminder') await store.markReminderDue(tx, seat.id, id);
  return (await store.hasUnreportedCalls(tx, seat.id)) ? null : 'Another turn has said it.';
}

const isOfRequests = ({ subject }: DueStep): boolean => subject.endsWith(requestsSubjectOf(''));

/** Runs the `open` step of a planned turn, which opens, waits for a better moment, or is dropped. */
export function openPlanned(engine: Engine, step: DueStep): Promise<DueStep[]> {
  if (isOfRequests(step)) return openRequested(engine, step);
  return finishItemStep(engine, step, store.findTurn, async (locked, turn) => {
    const { tx, now, due } = locked;
    const refusal = await whyDrop(locked, turn);
    const at = refusal ? now : mayOpenAt(locked, turn);
    const queues = !refusal && at <= now && turn.trigger === 'opener';
    const { readyAt, dueAt } = queues ? await placeInLine(locked, turn) : { readyAt: at, dueAt: at };
    if (dueAt <= now) return applyToTurn(locked, { type: 'opening', turn, refusal });
    await store.saveTurn(tx, locked.seat, { ...turn, progress: { ...turn.progress, readyAt } });
    due.push(...(await store.putStep(tx, { ...step, dueAt })));
  });
}

export function dropPlanned(engine: Engine, step: DueStep, { detail }: Failure): Promise<DueStep[]> {
  if (isOfRequests(step)) return openRequested(engine, step, detail);
  return finishItemStep(engine, step, store.findTurn, (locked, turn) =>
    applyToTurn(locked, { type: 'opening', turn, refusal: detail }),
  );
}
