import { type DueStep, type Instant, KithError, type Parsed, type Result, type Trigger } from '@kith/contracts';
import { type Opening, openerMayGoAt, plannedTurn } from '@kith/core';
import * as store from '@kith/store';
import { type Held, holdConversation, holdIfThere } from '../conversation/hold.ts';
import type { Engine } from '../engine.ts';
import { newId } from '../ids.ts';
import type { Failure } from '../steps/handler.ts';
import { transition } from '../turn/transition.ts';

export function refusalOf({ user, conversation }: Held): string | null {
  if (user.minor) return 'The user is a minor.';
  return conversation.openers === false ? 'Openers are turned off in this conversation, by the user or by you.' : null;
}

/** Stores a turn for later, with a step of its own. Gives its id. */
export async function planTurn(
  held: Held,
  trigger: Trigger,
  opening: Opening,
  dueAt: Instant,
  clientId: string | null = null,
): Promise<string> {
  const { tx, conversation, now, due } = held;
  const turn = plannedTurn(newId('turn', now), trigger, opening, now, dueAt);
  await store.saveTurn(tx, conversation.id, turn);
  if (clientId !== null) await store.nameTurn(tx, turn.id, clientId);
  due.push(
    ...(await store.putStep(tx, { kind: 'open', subject: `${conversation.id}.${turn.id}`, dueAt, lane: 'live' })),
  );
  return turn.id;
}

export function requestOpener(
  engine: Engine,
  id: string,
  { instruction, clientId, at }: Parsed<'requestOpener', 'body'>,
): Promise<Result<{ turnId: string }>> {
  return holdConversation(engine, id, async (held) => {
    const { tx, now, life, user } = held;
    const first = clientId === undefined ? undefined : await store.findTurnId(tx, id, clientId);
    if (first) return { turnId: first };
    const refusal = refusalOf(held);
    if (refusal) throw new KithError('openers_refused', `No opener may be sent. ${refusal}`);
    const dueAt = at === undefined ? openerMayGoAt(now, now, life, user.timezone) : Math.max(at, now);
    return {
      turnId: await planTurn(
        held,
        'opener',
        { reason: instruction || null, anyHour: at !== undefined },
        dueAt,
        clientId,
      ),
    };
  });
}

async function withPlanned(
  engine: Engine,
  step: DueStep,
  work: (held: Held, turn: store.ListedTurn) => Promise<void>,
): Promise<DueStep[]> {
  const [conversationId = '', turnId = ''] = step.subject.split('.');
  const result = await holdIfThere(engine, conversationId, async (held) => {
    const turn = (await store.finishStep(held.tx, step)) && (await store.findTurn(held.tx, turnId));
    if (turn) await work(held, turn);
  });
  if (!result) await store.finishStep(engine.db, step);
  return result?.due ?? [];
}

/** A planned turn falls due: it opens, waits for a better hour, or is dropped. */
export function openPlanned(engine: Engine, step: DueStep): Promise<DueStep[]> {
  return withPlanned(engine, step, async (held, turn) => {
    const { tx, now, life, user, due } = held;
    const refusal = turn.trigger === 'opener' ? refusalOf(held) : null;
    const dueAt =
      refusal || turn.progress.opening?.anyHour ? now : openerMayGoAt(now, turn.createdAt, life, user.timezone);
    if (dueAt <= now) return transition(held, { type: 'opening', turn, refusal });
    await store.saveTurn(tx, held.conversation.id, { ...turn, progress: { ...turn.progress, readyAt: dueAt } });
    due.push(...(await store.putStep(tx, { ...step, dueAt })));
  });
}

export function dropPlanned(engine: Engine, step: DueStep, { detail }: Failure): Promise<DueStep[]> {
  return withPlanned(engine, step, (held, turn) => transition(held, { type: 'opening', turn, refusal: detail }));
}
