import type { DueStep, Outbound, Parsed, Result, UserCalendar, UserCalendarInput } from '@kith/contracts';
import * as store from '@kith/store';
import { withConversationIfExists } from '../conversation/lock.ts';
import type { Engine } from '../engine.ts';
import { newId } from '../ids.ts';
import { dropTurnWork } from '../memory/stale.ts';
import { requirePersona } from '../persona/lock.ts';
import { addressOf, emptyCalendar, requireCalendar, saveAndFetch, toCalendar, UNFETCHED } from './stored.ts';

async function show(sql: store.Sql, row: store.CalendarRow): Promise<UserCalendar> {
  return { ...(await toCalendar(sql, row)), personaIds: row.knownTo && (await store.idsOfPersonas(sql, row.knownTo)) };
}

export async function getUserCalendar({ db }: Engine, userId: string): Promise<UserCalendar> {
  return show(db, requireCalendar(await store.findCalendar(db, { userId }), 'user'));
}

export async function exportCalendarOf(
  db: store.Sql,
  userId: string,
): Promise<Parsed<'exportUser', 'response'>['calendar']> {
  const row = await store.findCalendar(db, { userId });
  return row ? { ...(await show(db, row)), source: await store.calendarSource(db, row.id) } : null;
}

/** Drops the drafts and traces of the chats that knew of a calendar, except with the personas that still do. */
async function forgetInChats(
  engine: Engine,
  before: store.CalendarRow,
  stillKnownTo: string[] = [],
): Promise<DueStep[]> {
  const due: DueStep[] = [];
  for (const { id, personaKey } of await store.chatsKnowing(engine.db, before))
    if (!stillKnownTo.includes(personaKey))
      due.push(...((await withConversationIfExists(engine, id, dropTurnWork))?.due ?? []));
  return due;
}

export async function putUserCalendar(
  engine: Engine,
  outbound: Outbound,
  userId: string,
  { url: given, personaIds }: UserCalendarInput,
): Promise<Result<UserCalendar>> {
  const keys: string[] = [];
  for (const id of new Set(personaIds)) keys.push((await requirePersona(engine, id)).key);
  const { before, url, knownTo, due } = await engine.db.transaction(async (tx) => {
    const now = engine.clock.now();
    await store.lockUser(tx, userId);
    const before = await store.findCalendar(tx, { userId });
    const [id, url] = [before?.id ?? newId('cal', now), addressOf(outbound, given, before)];
    const knownTo = personaIds === undefined ? (before?.knownTo ?? null) : personaIds && keys;
    const settings = { id, personaKey: null, userId, knownTo, url, activity: null, mode: null };
    if (url !== before?.url) await emptyCalendar(tx, id);
    const due = await saveAndFetch(tx, { ...(url === before?.url ? before : UNFETCHED), ...settings }, now);
    return { before, url, knownTo, due };
  });
  if (before && url !== before.url) due.push(...(await forgetInChats(engine, before)));
  else if (before && knownTo) due.push(...(await forgetInChats(engine, before, knownTo)));
  return { value: await getUserCalendar(engine, userId), due };
}

export function refreshUserCalendar({ db, clock }: Engine, userId: string): Promise<Result<UserCalendar>> {
  return db.transaction(async (tx) => {
    const row = requireCalendar(await store.lockCalendarOfUser(tx, userId), 'user');
    const due = await saveAndFetch(tx, row, clock.now());
    return { value: await show(tx, row), due };
  });
}

/**
 * Deletes a user's calendar. Its events go first, so that no new draft has them, and its row last, so that a call which
 * breaks off can be made again.
 */
export async function deleteUserCalendar(engine: Engine, userId: string): Promise<Result<void>> {
  const calendar = await engine.db.transaction(async (tx) => {
    const row = requireCalendar(await store.lockCalendarOfUser(tx, userId), 'user');
    await store.dropStep(tx, 'calendar', row.id);
    await store.saveCalendar(tx, { ...row, ...UNFETCHED });
    await emptyCalendar(tx, row.id);
    return row;
  });
  const due = await forgetInChats(engine, calendar);
  await engine.db.transaction((tx) => store.deleteCalendarOfUser(tx, userId));
  return { value: undefined, due };
}
