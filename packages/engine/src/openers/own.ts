import { DAY, type DueStep, HOUR, type Instant } from '@kith/contracts';
import { jittered, judgeOpener, type OpenerVerdict, plannedTurn, WAIT_WITH_NEWS } from '@kith/core';
import { closeFollowUp, dueFollowUp } from '@kith/memory';
import * as store from '@kith/store';
import { deferSteps, type Held, holdIfThere } from '../conversation/hold.ts';
import type { Engine } from '../engine.ts';
import { newId } from '../ids.ts';
import { transition } from '../turn/transition.ts';
import { refusalOf } from './request.ts';

function wantsOpeners(held: Held): boolean {
  const { conversation, persona } = held;
  return (conversation.openers ?? persona.openers) && conversation.lastInboundAt !== null && !refusalOf(held);
}

function lookAt(held: Held, dueAt: Instant): void {
  deferSteps(
    held,
    store.putStep(held.tx, { kind: 'opener', subject: held.conversation.id, dueAt, lane: 'background' }),
  );
}

/** Starts the conversation's opener timer anew, after a message or a change of settings. */
export function watchForOpeners(held: Held): void {
  if (wantsOpeners(held)) lookAt(held, held.now + jittered(1.25 * WAIT_WITH_NEWS, held.engine.random));
}

/** The persona thinks of writing first. All that it goes by is in the database, so restarts change nothing. */
export async function considerOpener(engine: Engine, step: DueStep): Promise<DueStep[]> {
  const result = await holdIfThere(engine, step.subject, async (held) => {
    const { tx, conversation, persona, user, life, turn, now } = held;
    if (!(await store.finishStep(tx, step)) || !wantsOpeners(held)) return;
    const { openerCount: count, lastMessageAt } = conversation;
    const followUp = persona.memory === 'auto' ? await dueFollowUp(tx, conversation.id, now - 3 * DAY, now) : undefined;
    const situation = {
      now,
      life,
      count,
      userZone: user.timezone ?? life.timezone,
      lastMessageAt: lastMessageAt ?? now,
      followUp: followUp?.text ?? null,
    };
    const verdict: OpenerVerdict =
      turn || persona.paused || conversation.paused
        ? { at: now + jittered(6 * HOUR, engine.random) }
        : judgeOpener({ ...situation, perDay: engine.config.openersPerDay, random: engine.random });
    if (verdict === 'stop') return;
    if ('at' in verdict) return lookAt(held, verdict.at);

    if (followUp) await closeFollowUp(tx, followUp.id);
    conversation.openerCount = { ...count, tries: count.tries + 1, triedAt: now };
    const planned = plannedTurn(newId('turn', now), 'opener', { reason: verdict.write, anyHour: false }, now, now);
    await transition(held, {
      type: 'opening',
      turn: { ...planned, progress: { ...planned.progress, lane: 'background' } },
      refusal: null,
    });
    watchForOpeners(held);
  });
  return result?.due ?? [];
}
