import { type DueStep, type Instant, KithError, type Parsed, type Result, SECOND } from '@kith/contracts';
import { openerMayGoAt, type Turn } from '@kith/core';
import * as store from '@kith/store';
import { finishOwnStep, type Held, holdConversation } from '../conversation/hold.ts';
import { digestOf, reusedClientId } from '../conversation/speech.ts';
import type { Engine } from '../engine.ts';
import type { Failure } from '../steps/handler.ts';
import { planTurn } from '../turn/planned.ts';
import { transition } from '../turn/transition.ts';
import { placeInLine } from './line.ts';

export function refusalOf({ user, conversation }: Held): string | null {
  if (user.minor) return 'The user is a minor.';
  return conversation.openers === false ? 'Openers are turned off in this conversation, by the user or by you.' : null;
}

export function requestOpener(
  engine: Engine,
  id: string,
  { instruction, clientId, at }: Parsed<'requestOpener', 'body'>,
): Promise<Result<{ turnId: string }>> {
  return holdConversation(engine, id, async (held) => {
    const { tx, now, life, user } = held;
    const digest = digestOf([instruction, at]);
    const first = clientId === undefined ? undefined : await store.findNamedTurn(tx, id, clientId);
    if (first && first.digest !== digest) throw reusedClientId(clientId);
    if (first) return { turnId: first.id };
    const refusal = refusalOf(held);
    if (refusal) throw new KithError('openers_refused', `No opener may be sent. ${refusal}`);
    const dueAt = at === undefined ? openerMayGoAt(now, now, life, user.timezone) : Math.max(at, now);
    const turnId = await planTurn(held, 'opener', { reason: instruction || null, anyHour: at !== undefined }, dueAt);
    if (clientId !== undefined) await store.nameTurn(tx, turnId, clientId, digest);
    return { turnId };
  });
}

export async function cancelPlanned(held: Held, turnId: string, why: string): Promise<void> {
  const turn =
    (await store.dropStep(held.tx, 'open', `${held.conversation.id}.${turnId}`)) &&
    (await store.findTurn(held.tx, turnId));
  if (turn) await transition(held, { type: 'opening', turn, refusal: why });
}

/** What is owed comes after a reply that is being written, and looks this often whether that has ended. */
const BEHIND_A_REPLY = 2 * SECOND;

function mayOpenAt({ now, life, user, turn: open }: Held, { progress: { opening }, createdAt }: Turn): Instant {
  const at = opening?.anyHour ? now : openerMayGoAt(now, createdAt, life, user.timezone);
  return opening?.owed && open && open.state !== 'waiting' ? Math.max(at, now + BEHIND_A_REPLY) : at;
}

async function whyNot(held: Held, { id, trigger }: Turn): Promise<string | null> {
  const { tx, conversation } = held;
  if (trigger === 'opener') return refusalOf(held);
  if (trigger === 'reminder') await store.markReminderDue(tx, conversation.id, id);
  return (await store.owesAWord(tx, conversation.id)) ? null : 'Another turn has said it.';
}

/** A planned turn falls due: it opens, waits for a better moment, or is dropped. */
export function openPlanned(engine: Engine, step: DueStep): Promise<DueStep[]> {
  return finishOwnStep(engine, step, store.findTurn, async (held, turn) => {
    const { tx, now, due } = held;
    const refusal = await whyNot(held, turn);
    const at = refusal ? now : mayOpenAt(held, turn);
    const queues = !refusal && at <= now && turn.trigger === 'opener';
    const { readyAt, dueAt } = queues ? await placeInLine(held, turn) : { readyAt: at, dueAt: at };
    if (dueAt <= now) return transition(held, { type: 'opening', turn, refusal });
    await store.saveTurn(tx, held.conversation.id, { ...turn, progress: { ...turn.progress, readyAt } });
    due.push(...(await store.putStep(tx, { ...step, dueAt })));
  });
}

export function dropPlanned(engine: Engine, step: DueStep, { detail }: Failure): Promise<DueStep[]> {
  return finishOwnStep(engine, step, store.findTurn, (held, turn) =>
    transition(held, { type: 'opening', turn, refusal: detail }),
  );
}
