import { isDeepStrictEqual } from 'node:util';
import { type DueStep, type Instant, type Outbound, SECOND } from '@kith/contracts';
import { jittered, type Polling, pollingAfter, pollWaitMs } from '@kith/core';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { newId } from '../ids.ts';
import { NotNow } from '../models/slots.ts';
import { commitPersonaStep } from '../persona/lock.ts';
import { drop, type Handlers } from '../step.ts';
import { publishEvents } from '../webhooks/start.ts';
import { type Fetched, fetchCalendar } from './fetch.ts';
import { changeSchedule } from './of-persona.ts';

/** A process fetches this many calendars at once, so that slow feeds leave its other slots free. */
const MOST_AT_ONCE = 4;

interface Commit {
  engine: Engine;
  tx: store.Transaction;
  calendar: store.CalendarRow;
  now: Instant;
  owner: { personaId: string } | { userId: string };
  /** Runs a change of the calendar's events, with what must follow from it. */
  changing(change: () => Promise<void>): Promise<void>;
}

async function pollingOf({ tx, calendar, now }: Commit): Promise<Polling> {
  if (calendar.userId === null) return 'full';
  const chats = await store.chatsKnowing(tx, calendar);
  return pollingAfter(now - chats.reduce((last, chat) => Math.max(last, chat.lastInboundAt ?? 0), calendar.askedAt));
}

/** Stores how a fetch went, and sets the next. The first failure in a row is told in an event. */
async function record(commit: Commit, { read, changes, error, retryAfterMs = 0 }: Fetched): Promise<DueStep[]> {
  const { engine, tx, calendar, now, owner } = commit;
  const { id } = calendar;
  const [polling, failures] = [await pollingOf(commit), error ? calendar.failures + 1 : 0];
  const outcome = error ? { lastError: { ...error, at: now } } : { lastError: null, fetchedAt: now };
  await store.saveCalendar(tx, { ...calendar, ...changes, ...outcome, polling, failures });
  if (read) await store.saveCalendarSource(tx, id, read.source);
  if (read && !isDeepStrictEqual(read.events, await store.listCalendarEvents(tx, id)))
    await commit.changing(() => store.replaceCalendarEvents(tx, id, read.events));

  const dueAt =
    polling === 'resting' ? null : now + Math.max(retryAfterMs, jittered(pollWaitMs(polling, failures), engine.random));
  const due = await store.putStep(tx, { kind: 'calendar', subject: id, dueAt, lane: 'background' });
  if (failures !== 1) return due;
  // A user's event is filed under the calendar's id in place of a persona's key, so that erasure finds it by that index.
  const event = { id: newId('evt', now), at: now, personaKey: id, conversationId: null, data: { ...owner, ...error } };
  return [...due, ...(await publishEvents(tx, [{ ...event, type: 'calendar.failed' }], now))];
}

/** Records a fetch under the lock of the calendar's owner, unless the calendar has been changed or deleted meanwhile. */
function commitFetch(engine: Engine, step: DueStep, calendar: store.CalendarRow, fetched: Fetched): Promise<DueStep[]> {
  const { userId } = calendar;
  if (userId === null)
    return commitPersonaStep(engine, calendar.id, step, async (locked) => {
      const { tx, now, persona } = locked;
      const changing: Commit['changing'] = (change) => changeSchedule(locked, change);
      const due = await record({ engine, tx, calendar, now, owner: { personaId: persona.id }, changing }, fetched);
      locked.due.push(...due);
    });
  return engine.db.transaction(async (tx) => {
    if (!(await store.lockCalendarOfUser(tx, userId)) || !(await store.finishStep(tx, step))) return [];
    const now = engine.clock.now();
    return record({ engine, tx, calendar, now, owner: { userId }, changing: (change) => change() }, fetched);
  });
}

async function zoneOfOwner({ db }: Engine, { id, userId }: store.CalendarRow): Promise<string | null> {
  return (await (userId === null ? store.findPersonaByKey(db, id) : store.findUser(db, userId)))?.timezone ?? null;
}

export function calendarSteps(outbound: Outbound): Handlers {
  let running = 0;
  return {
    calendar: {
      async run(engine, step, signal) {
        if (running >= MOST_AT_ONCE) throw new NotNow(10 * SECOND);
        running++;
        try {
          const calendar = await store.findCalendar(engine.db, { id: step.subject });
          if (!calendar) return await drop(engine, step);
          const timezone = await zoneOfOwner(engine, calendar);
          const fetched = await fetchCalendar({ engine, outbound, calendar, timezone, signal });
          return await commitFetch(engine, step, calendar, fetched);
        } finally {
          running--;
        }
      },
      async giveUp(engine, step, { detail }) {
        const calendar = await store.findCalendar(engine.db, { id: step.subject });
        return calendar
          ? commitFetch(engine, step, calendar, { error: { code: 'unreadable', detail } })
          : drop(engine, step);
      },
    },
  };
}
