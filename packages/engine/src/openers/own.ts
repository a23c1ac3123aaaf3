import { DAY, type DueStep, HOUR, type Instant } from '@kith/contracts';
import { jittered, judgeOpener, type OpenerVerdict, plannedTurn, WAIT_WITH_NEWS } from '@kith/core';
import { closeFollowUp, dueFollowUp } from '@kith/memory';
import * as store from '@kith/store';
import { spacesOf } from '../conversation/audience.ts';
import { finishChatStep } from '../conversation/finish-step.ts';
import { deferSteps, type LockedConversation } from '../conversation/lock.ts';
import { countOpenerTry } from '../conversation/state/openers.ts';
import type { Engine } from '../engine.ts';
import { newId } from '../ids.ts';
import { applyToTurn } from '../transition/apply.ts';
import { refusalOf } from './request.ts';

function wantsOpeners(locked: LockedConversation): boolean {
  const {
    participants: { user },
    persona,
  } = locked;
  return (user.openers ?? persona.openers) && user.lastInboundAt !== null && !refusalOf(locked);
}

function scheduleCheck(locked: LockedConversation, dueAt: Instant): void {
  deferSteps(
    locked,
    store.putStep(locked.tx, { kind: 'opener', subject: locked.conversation.id, dueAt, lane: 'background' }),
  );
}

/** Starts the conversation's opener timer anew, after a message or a change of settings. */
export function watchForOpeners(locked: LockedConversation): void {
  if (wantsOpeners(locked)) scheduleCheck(locked, locked.now + jittered(1.25 * WAIT_WITH_NEWS, locked.engine.random));
}

/**
 * Runs the `opener` step, which decides whether the persona writes first. It goes only by stored state, so restarts
 * change nothing.
 */
export function considerOpener(engine: Engine, step: DueStep): Promise<DueStep[]> {
  return finishChatStep(engine, step, async (locked) => {
    const { tx, conversation, persona, user, life, turn, now } = locked;
    if (!wantsOpeners(locked)) return;
    const space = spacesOf(locked).written;
    const followUp = persona.memory === 'auto' ? await dueFollowUp(tx, space, now - 3 * DAY, now) : undefined;
    const situation = {
      now,
      life,
      count: locked.participants.persona.openerCount,
      userZone: user.timezone ?? life.timezone,
      lastMessageAt: conversation.lastMessageAt ?? now,
      followUp: followUp?.text ?? null,
      usersEvents: (await store.loadKnownCalendar(tx, conversation.id, now))?.events,
    };
    const verdict: OpenerVerdict =
      turn || persona.paused || conversation.paused
        ? { at: now + jittered(6 * HOUR, engine.random) }
        : judgeOpener({ ...situation, perDay: engine.config.openersPerDay, random: engine.random });
    if (verdict === 'stop') return;
    if ('at' in verdict) return scheduleCheck(locked, verdict.at);

    if (followUp) await closeFollowUp(tx, followUp.id);
    countOpenerTry(locked);
    const planned = plannedTurn(newId('turn', now), 'opener', { reason: verdict.write, anyHour: false }, now, now);
    await applyToTurn(locked, {
      type: 'opening',
      turn: { ...planned, progress: { ...planned.progress, lane: 'background' } },
      refusal: null,
    });
    watchForOpeners(locked);
  });
}
