// Checks a trigger's settings, and stores them with the step that they call for.
import {
  type DueStep,
  type FieldError,
  fieldErrors,
  found,
  type Instant,
  invalidRequest,
  KithError,
  TRIGGER_DEEDS,
  TRIGGER_LIMITS,
  TRIGGER_TIMES,
  type TriggerChange,
} from '@kith/contracts';
import { cronFault, dueByClock, firstDueFrom, triggerZone } from '@kith/core';
import * as store from '@kith/store';
import type { LockedConversation } from '../conversation/lock.ts';
import { checkDigest } from '../digests/recipients.ts';
import type { Engine } from '../engine.ts';
import { unknownPersona } from '../memory/people.ts';
import { waiverOf } from '../openers/rules.ts';
import { isLate } from './occurrence.ts';

/** A transaction in which a trigger may change. `chat` is its locked chat, or null if it is on a whole persona. */
export interface Target {
  engine: Engine;
  tx: store.Transaction;
  now: Instant;
  due: DueStep[];
  chat: LockedConversation | null;
}

/** Clears the fields of a group if the change names one of them, since a trigger has one of each. */
function cleared(change: TriggerChange, group: readonly (keyof TriggerChange)[]): object {
  return group.some((field) => change[field] !== undefined)
    ? Object.fromEntries(group.map((field) => [field, change[field] ?? null]))
    : {};
}

function faultsOf({ chat, now }: Target, trigger: store.TriggerRow, change: TriggerChange): FieldError[] {
  const { cron, speaker, consent } = change;
  const faults = {
    cron: cron !== undefined && cronFault(cron),
    at:
      change.at !== undefined &&
      isLate(trigger, change.at, now) &&
      `Is in the past by more than maxLateSeconds (${trigger.maxLateSeconds}), so it would never fire`,
    speaker:
      speaker &&
      !chat?.room?.cast.some(({ id }) => id === speaker) &&
      (chat?.room ? unknownPersona('speaker', speaker).message : 'Only for a room'),
    consent: consent && !chat && "Not for a whole persona, since it records one user's or guardian's wish",
  };
  return fieldErrors(faults);
}

/** Starts the trigger's time anew. What was pending is skipped, and what a pause has missed stays missed. */
async function startAnew({ tx, now, due, chat }: Target, trigger: store.TriggerRow): Promise<void> {
  await store.skipPendingOccurrences(tx, trigger);
  Object.assign(trigger, { timedAt: now, dueFrom: trigger.paused ? null : firstDueFrom(trigger, now) });
  if (trigger.dueFrom === null) return;
  if (trigger.cron !== null) {
    const personaZone = chat?.persona.timezone ?? (await store.zoneOfPersona(tx, trigger.owner));
    const userZones = chat ? [chat.room ? null : chat.user.timezone] : [null, ...(await store.zonesOfUsers(tx))];
    const zones = new Set(userZones.map((zone) => triggerZone(trigger.timezone, zone, personaZone)));
    trigger.dueFrom = Math.min(...[...zones].map((zone) => dueByClock(trigger, zone, null, now).next ?? Infinity));
  }
  const step = chat ? ({ kind: 'trigger', lane: 'live' } as const) : ({ kind: 'fan_out', lane: 'background' } as const);
  due.push(
    ...(await store.putStep(tx, { ...step, subject: `${trigger.owner}.${trigger.id}`, dueAt: trigger.dueFrom })),
  );
}

async function checkLimit({ tx }: Target, { owner }: store.TriggerRow): Promise<void> {
  if ((await store.countTriggers(tx, owner)) < TRIGGER_LIMITS.perTarget) return;
  const limit = `The limit is ${TRIGGER_LIMITS.perTarget} triggers for each conversation, room or persona.`;
  throw new KithError('too_many_triggers', `${limit} Delete one first.`);
}

const TIMING = [...TRIGGER_TIMES, 'timezone', 'paused'] as const;

/** Applies a change to a trigger, which may be new. A setting that is sent again unchanged moves no occurrence. */
export async function applySettings(target: Target, before: store.TriggerRow, change: TriggerChange): Promise<void> {
  const { engine, tx, now, chat } = target;
  const { consent, ...plain } = change;
  const trigger = {
    ...before,
    ...Object.fromEntries(Object.entries(plain).filter(([, value]) => value !== undefined)),
    ...cleared(change, TRIGGER_TIMES),
    ...cleared(change, TRIGGER_DEEDS),
  };
  const faults = faultsOf(target, trigger, change.at === before.at ? { ...change, at: undefined } : change);
  if (faults.length > 0) throw invalidRequest(faults);
  if (change.story) found(await store.findStory(tx, change.story), 'story', change.story);
  if (change.digest) checkDigest(engine, change.digest, { isOnPersona: !chat });
  if (consent !== undefined)
    trigger.consent = consent &&
      chat && { by: consent.by, note: consent.note ?? null, at: now, waiver: waiverOf(chat) };

  // A one-time trigger that has had its occurrence stays ended until it gets a new time.
  const wasOver = before.dueFrom === null && !before.paused;
  if (wasOver && trigger.at !== null && trigger.at === before.at) await endOnce(target, trigger);
  else if (TIMING.some((field) => trigger[field] !== before[field])) {
    if (wasOver && before.afterSilenceSeconds === null) await checkLimit(target, trigger);
    await startAnew(target, trigger);
  }
  await store.saveTrigger(tx, trigger);
}

/** Pausing a one-time trigger whose time has come skips what still waits, and leaves nothing to resume. */
async function endOnce({ tx }: Target, trigger: store.TriggerRow): Promise<void> {
  if (trigger.paused) await store.skipPendingOccurrences(tx, trigger);
  trigger.paused = false;
}
