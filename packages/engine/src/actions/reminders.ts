import { timeLabel } from '@kith/brain';
import { DAY, DateInput, type Instant, type Metadata, MINUTE } from '@kith/contracts';
import { instantAt, minutesOf } from '@kith/core';
import * as store from '@kith/store';
import type { LockedConversation } from '../conversation/lock.ts';
import { seatsOf } from '../conversation/seats.ts';
import { cancelPlanned } from '../openers/request.ts';
import { applyToTurn } from '../transition/apply.ts';
import { planReportTurn } from '../transition/planned.ts';
import { unsettledOf } from '../transition/unsettled.ts';
import { isSetReminder } from './offers.ts';
import { type Ending, record } from './record.ts';
import { startRepeating } from './repeating.ts';
import { repeatOf } from './repeats.ts';

const MOST_REMINDERS = 20;
const FURTHEST = 366 * DAY;

function dueTimeOf({ at, inMinutes }: Metadata, now: Instant, zone: string): Instant | string {
  if (typeof inMinutes === 'number')
    return at ? 'Give "at" or "inMinutes", not both.' : now + Math.ceil(inMinutes * MINUTE);
  if (typeof at !== 'string') return 'Give "at" or "inMinutes".';
  const date = DateInput.safeParse(at.slice(0, 10)).data;
  return date ? instantAt(date, minutesOf(at.slice(11)), zone) : 'There is no such date.';
}

export async function setReminder(
  locked: LockedConversation,
  call: store.CallRow,
  calls: store.CallRow[],
): Promise<Ending> {
  const { tx, room, persona, now } = locked;
  if (room && call.userId === null) return { status: 'refused', error: 'No user has asked for this reminder.' };
  const user = call.userId === null ? locked.user : await store.findUser(tx, call.userId);
  const zone = user?.timezone ?? persona.timezone;
  if (calls.filter(isSetReminder).length >= MOST_REMINDERS)
    return { status: 'refused', error: `The user already has ${MOST_REMINDERS} reminders.` };

  const repeat = repeatOf(call.arguments);
  if (typeof repeat === 'string') return { status: 'invalid', error: repeat };
  if (repeat) {
    const first = startRepeating(locked, call, { cron: repeat.cron, zone });
    return { status: 'succeeded', result: `Set to repeat ${repeat.label}, from ${timeLabel(first, zone)} (${zone}).` };
  }

  const dueAt = dueTimeOf(call.arguments, now, zone);
  if (typeof dueAt === 'string') return { status: 'invalid', error: dueAt };
  if (dueAt <= now || dueAt > now + FURTHEST)
    return { status: 'invalid', error: `It must be within a year from now, which is ${timeLabel(now, zone)}.` };
  Object.assign(call, { remindAt: dueAt, reminderTurnId: await planReportTurn(locked, 'reminder', dueAt) });
  return { status: 'succeeded', result: `Set for ${timeLabel(dueAt, zone)} (${zone}).` };
}

export async function cancelReminder(
  locked: LockedConversation,
  call: store.CallRow,
  calls: store.CallRow[],
): Promise<Ending> {
  const reminder = calls.find(({ id, userId }) => id === call.arguments.id && userId === call.userId);
  if (!reminder || !isSetReminder(reminder))
    return { status: 'invalid', error: 'No reminder with that id is still to come.' };
  if (reminder.reminderTurnId) await cancelPlanned(locked, reminder.reminderTurnId, 'The reminder was cancelled.');
  else await store.deleteTriggerOfCall(locked.tx, reminder.id);
  markCancelled(locked, reminder, 'persona');
  return { status: 'succeeded' };
}

/** Records in a reminder's call that it will not come. The caller ends its turn, or deletes its trigger. */
export function markCancelled(locked: LockedConversation, reminder: store.CallRow, by: string): void {
  const cancelled = { reminderTurnId: null, remindAt: null, result: 'It was set, and then cancelled.' };
  record(locked, { ...reminder, ...cancelled }, 'cancelled', by);
}

/** Cancels a repeating reminder for someone other than its persona. A turn that waits only to give it is withdrawn. */
export async function stopRepeating(locked: LockedConversation, callId: string, by: string): Promise<void> {
  const { tx, room } = locked;
  const call = await store.findCall(tx, callId);
  await store.deleteTriggerOfCall(tx, callId);
  if (!call) return;
  markCancelled(locked, { ...call, unreported: null }, by);
  const [giver = locked] = room ? await seatsOf(locked, [call.conversationId.slice(room.key.length + 1)]) : [];
  const { turn, seat } = giver;
  if (turn?.trigger !== 'reminder' || turn.state !== 'waiting' || turn.progress.acts > 0) return;
  const isOwed = (await store.hasUnreportedCalls(tx, seat.id)) || (await unsettledOf(giver, turn)).length > 0;
  if (!isOwed) await applyToTurn(giver, { type: 'withdrawn', turnIds: [turn.id] });
}
