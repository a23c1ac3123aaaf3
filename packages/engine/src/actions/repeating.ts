// A reminder that repeats is a trigger that belongs to its call. The call stays in the persona's prompts, and each
// occurrence makes it due again. Deleting the call, as an erasure does, deletes the trigger.
import { HOUR, type Instant, SECOND } from '@kith/contracts';
import { nextCron } from '@kith/core';
import * as store from '@kith/store';
import { deferSteps, type LockedConversation } from '../conversation/lock.ts';
import { newId } from '../ids.ts';
import { waiverOf } from '../openers/rules.ts';
import { planReportTurn } from '../transition/planned.ts';

/** After a downtime, a missed reminder still goes out if it is at most this late. */
const STILL_WANTED = 12 * HOUR;

/** Stores the trigger of a call, and gives its first time. The call must have been saved. */
export function startRepeating(
  locked: LockedConversation,
  call: store.CallRow,
  time: { cron: string; zone: string },
): Instant {
  const { tx, conversation, room, persona, now } = locked;
  const dueAt = nextCron({ ...time, firedWall: null }, now + 1);
  const id = newId('trg', now);
  call.remindAt = store.REPEATS;
  tx.defer(
    store.saveTrigger(tx, {
      ...store.TRIGGER_DEFAULTS,
      id,
      owner: conversation.id,
      conversationId: conversation.id,
      personaKey: conversation.personaKey,
      callId: call.id,
      cron: time.cron,
      // A room has no one user whose clock the trigger could follow.
      timezone: room ? time.zone : 'user',
      instruction: String(call.arguments.about),
      speaker: room && persona.id,
      maxLateSeconds: STILL_WANTED / SECOND,
      consent: { by: 'user', note: null, at: now, waiver: waiverOf(locked) },
      timedAt: now,
      dueFrom: dueAt,
      createdAt: now,
    }),
  );
  deferSteps(locked, store.putStep(tx, { kind: 'trigger', subject: `${conversation.id}.${id}`, dueAt, lane: 'live' }));
  return dueAt;
}

/** Has the persona in view give a repeating reminder now, under the rules for any reminder. Gives the turn's id. */
export async function remindAgain(seat: LockedConversation, callId: string): Promise<string> {
  await store.markDueAgain(seat.tx, callId);
  return planReportTurn(seat, 'reminder', seat.now);
}
