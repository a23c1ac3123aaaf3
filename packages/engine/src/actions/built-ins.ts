import { timeLabel } from '@kith/brain';
import { DAY, DateInput, type Instant, type Metadata, MINUTE } from '@kith/contracts';
import { instantAt, localTime, minutesOf } from '@kith/core';
import { excerptsFor, searchMemory } from '@kith/memory';
import * as store from '@kith/store';
import type { Parties } from '../conversation/audience.ts';
import type { LockedConversation } from '../conversation/lock.ts';
import { passagesFor } from '../knowledge/recall.ts';
import { searchModels } from '../memory/search.ts';
import { sourcesOf, turnSearchOf } from '../memory/turn-search.ts';
import type { Asker } from '../models/call.ts';
import { cancelPlanned } from '../openers/request.ts';
import { planReportTurn } from '../transition/planned.ts';
import { isSetReminder } from './offers.ts';
import { type Ending, record } from './record.ts';

const MOST_FOUND = 10;
const MOST_REMINDERS = 20;
const FURTHEST = 366 * DAY;

/** Runs the `search_memory` action. It may call the embedding model, so it runs before the lock is taken. */
export async function searchFor(asker: Asker & Parties, given: Metadata): Promise<string> {
  const { db, clock } = asker.engine;
  const query = String(given.query);
  const writerIds = asker.conversation && asker.user.id ? [asker.user.id] : [];
  const { search, originsOf } = await turnSearchOf(db, asker, { query, writerIds, now: clock.now() });
  const models = searchModels(asker, search);
  const [{ hits }, passages] = await Promise.all([
    searchMemory(db, search, MOST_FOUND, models),
    passagesFor(asker, query, models),
  ]);
  const excerpt = excerptsFor(query, asker.persona.locale, 300);
  // A passage takes the room of two memories, since a prompt shows only the start of a long result.
  const sourceOf = sourcesOf(asker, hits, await originsOf(hits));
  const memories = hits.slice(0, MOST_FOUND - 2 * passages.length).map((hit) => ({
    on: localTime(hit.at, asker.persona.timezone).date,
    ...sourceOf(hit),
    text: excerpt(hit.text),
  }));
  return JSON.stringify([...passages, ...memories]);
}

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
  const cancelled = {
    reminderTurnId: null,
    remindAt: null,
    result: 'It was set, and then cancelled.',
  };
  record(locked, { ...reminder, ...cancelled }, 'cancelled', 'persona');
  return { status: 'succeeded' };
}
