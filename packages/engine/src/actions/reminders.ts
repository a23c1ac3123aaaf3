import { timeLabel } from '@kith/brain';
import { DAY, DateInput, type Instant, type Metadata, MINUTE } from '@kith/contracts';
import { instantAt, minutesOf } from '@kith/core';
import * as store from '@kith/store';
import type { LockedConversation } from '../conversation/lock.ts';
import { cancelPlanned } from '../openers/request.ts';
import { planReportTurn } from '../transition/planned.ts';
import { isSetReminder } from './offers.ts';
import { type Ending, record } from './record.ts';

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
  const dueAt = dueTimeOf(call.arguments, now, zone);
  if (typeof dueAt === 'string') return { status: 'invalid', error: dueAt };
  if (dueAt <= now || dueAt > now + FURTHEST)
    return { status: 'invalid', error: `It must be within a year from now, which is ${timeLabel(now, zone)}.` };
  if (calls.filter(isSetReminder).length >= MOST_REMINDERS)
    return { status: 'refused', error: `The user already has ${MOST_REMINDERS} reminders.` };

  Object.assign(call, { remindAt: dueAt, reminderTurnId: await planReportTurn(locked, 'reminder', dueAt) });
  return { status: 'succeeded', result: `Set for ${timeLabel(dueAt, zone)} (${zone}).` };
}

export async function cancelReminder(
  locked: LockedConversation,
  call: store.CallRow,
  calls: store.CallRow[],
): Promise<Ending> {
  const reminder = calls.find(({ id, userId }) => id === call.arguments.id && userId === call.userId);
  if (!reminder?.reminderTurnId) return { status: 'invalid', error: 'No reminder with that id is still to come.' };
  await cancelPlanned(locked, reminder.reminderTurnId, 'The reminder was cancelled.');
  markCancelled(locked, reminder, 'persona');
  return { status: 'succeeded' };
}

/** Records in a reminder's call that it will not come. The caller ends its turn. */
export function markCancelled(locked: LockedConversation, reminder: store.CallRow, by: string): void {
  const cancelled = { reminderTurnId: null, remindAt: null, result: 'It was set, and then cancelled.' };
  record(locked, { ...reminder, ...cancelled }, 'cancelled', by);
}
