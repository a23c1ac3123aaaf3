// The `fan_out` step: a trigger on a persona. One step waits for the next occurrence in any user's zone. Each occurrence
// then gets a pass, whose subject also names the occurrence and the last conversation that it has read.
import type { DueStep, Instant } from '@kith/contracts';
import { dueByClock, occursAt, triggerZone } from '@kith/core';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import type { Failure } from '../step.ts';
import { fired, isLate, skipped } from './occurrence.ts';

/** A page reads this many conversations, and hands the occurrence to at most `HANDED` of them. */
const READ = 1000;
const HANDED = 200;
/** One chat's moment follows another's by this long, which makes 20 a second. */
const GAP_MS = 50;
/** A trigger whose passes outlast its period skips occurrences, so that passes do not pile up. */
const MOST_PASSES = 8;

interface Fanning {
  tx: store.Transaction;
  trigger: store.TriggerRow;
  step: DueStep;
  personaZone: string;
  now: Instant;
}

async function startPasses({ tx, trigger, step, personaZone, now }: Fanning): Promise<DueStep[]> {
  const userZones = trigger.cron !== null && trigger.timezone === 'user' ? await store.zonesOfUsers(tx) : [];
  const zones = new Set([triggerZone(trigger.timezone, null, personaZone), ...userZones]);
  const dues = [...zones].map((zone) => dueByClock(trigger, zone, null, now));
  const isCrowded = (await store.countPasses(tx, step.subject)) >= MOST_PASSES;
  const due: DueStep[] = [];
  let { last } = trigger;
  for (const at of [...new Set(dues.flatMap(({ latest }) => latest ?? []))].sort((a, b) => a - b)) {
    if (isLate(trigger, at, now)) last = skipped(at, 'late');
    else if (isCrowded) last = skipped(at, 'busy', `${MOST_PASSES} earlier occurrences are still being sent.`);
    else {
      last = fired(at);
      due.push(...(await store.putStep(tx, { ...step, subject: `${step.subject}.${at}.`, dueAt: now })));
    }
  }
  const next = Math.min(...dues.map((each) => each.next ?? Infinity));
  await store.saveTrigger(tx, { ...trigger, last, dueFrom: next < Infinity ? next : null });
  return next < Infinity ? [...due, ...(await store.putStep(tx, { ...step, dueAt: next }))] : due;
}

/** Makes the test of whether an occurrence is one of a chat's. */
function reachOf({ trigger, personaZone }: Fanning, at: Instant): (chat: store.PassedChat) => boolean {
  const { cron, timezone, afterSilenceSeconds, timedAt } = trigger;
  const byZone = new Map<string, boolean>();
  return ({ createdAt, userZone, lastInboundAt }) => {
    // A user who has written since has set the chat's step already.
    if (afterSilenceSeconds !== null) return lastInboundAt !== null && lastInboundAt <= timedAt;
    if (createdAt > Math.max(at, timedAt)) return false;
    const zone = triggerZone(timezone, userZone, personaZone);
    if (!byZone.has(zone)) byZone.set(zone, cron === null || occursAt({ cron, zone }, at));
    return byZone.get(zone) === true;
  };
}

async function passOn(fanning: Fanning, at: Instant, after: string): Promise<DueStep[]> {
  const { tx, trigger, step, now } = fanning;
  const read = await store.chatsAfter(tx, trigger.owner, after, READ);
  const reached = read.filter(reachOf(fanning, at));
  const chatIds = reached.slice(0, HANDED).map(({ id }) => id);
  const handing = { triggerId: trigger.id, occurrence: at, chatIds, firstSlotAt: now, gapMs: GAP_MS };
  const due = chatIds.length > 0 ? await store.handOccurrence(tx, handing) : [];
  const lastRead = reached.length > HANDED ? chatIds.at(-1) : read[READ - 1]?.id;
  if (lastRead === undefined) return due;
  const subject = [trigger.owner, trigger.id, at, lastRead].join('.');
  return [
    ...due,
    ...(await store.putStep(tx, { ...step, subject, dueAt: now + Math.max(1, chatIds.length) * GAP_MS })),
  ];
}

/** Runs the step. With a `failure`, a pass ends where it is. */
export function fanOut({ db, clock }: Engine, step: DueStep, failure?: Failure): Promise<DueStep[]> {
  const [personaKey = '', id = '', occurrence, after = ''] = step.subject.split('.');
  return db.transaction(async (tx) => {
    const trigger = await store.lockTrigger(tx, id, 'update');
    if (!(await store.finishStep(tx, step)) || !trigger) return [];
    const fanning = { tx, trigger, step, personaZone: await store.zoneOfPersona(tx, personaKey), now: clock.now() };
    if (occurrence === undefined) return startPasses(fanning);
    const at = Number(occurrence);
    if (!failure && !isLate(trigger, step.dueAt, fanning.now)) return passOn(fanning, at, after);
    const last = skipped(at, failure ? 'failed' : 'late', 'It did not reach all conversations.');
    await store.saveTrigger(tx, { ...trigger, last });
    return [];
  });
}
