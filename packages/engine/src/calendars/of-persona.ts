import { isDeepStrictEqual } from 'node:util';
import type { Activity, Mode, Outbound, PersonaCalendar, PersonaCalendarInput, Result } from '@kith/contracts';
import { type Life, outlookAt } from '@kith/core';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { asInTraces, deleteTracesQuoting } from '../memory/traces.ts';
import { emitPersonaEvent, type LockedPersona, requirePersona, retimeTurns, withPersona } from '../persona/lock.ts';
import { addressOf, emptyCalendar, requireCalendar, saveAndFetch, toCalendar, UNFETCHED } from './stored.ts';

/** Changes a persona's calendar. It then times waiting turns again, and tells if the persona's outlook has changed. */
export async function changeSchedule(locked: LockedPersona, change: () => Promise<unknown>): Promise<void> {
  const { tx, persona, now } = locked;
  const subject = { personaKey: persona.key, conversationId: null };
  const before = outlookAt((await store.loadLife(tx, subject, now)) as Life, now);
  await change();
  const after = outlookAt((await store.loadLife(tx, subject, now)) as Life, now);
  await retimeTurns(locked);
  if (!isDeepStrictEqual(before, after)) await emitPersonaEvent(locked, 'availability.changed', after);
}

async function calendarOf(sql: store.Sql, personaKey: string): Promise<store.CalendarRow> {
  return requireCalendar(await store.findCalendar(sql, { id: personaKey }), 'persona');
}

async function show(sql: store.Sql, personaKey: string): Promise<PersonaCalendar> {
  const row = await calendarOf(sql, personaKey);
  return { ...(await toCalendar(sql, row)), activity: row.activity as Activity, mode: row.mode as Mode };
}

export async function getPersonaCalendar(engine: Engine, id: string): Promise<PersonaCalendar> {
  return show(engine.db, (await requirePersona(engine, id)).key);
}

export function putPersonaCalendar(
  engine: Engine,
  outbound: Outbound,
  id: string,
  { url: given, activity, mode }: PersonaCalendarInput,
): Promise<Result<PersonaCalendar>> {
  return withPersona(engine, id, async (locked) => {
    const { tx, persona, now, due } = locked;
    const before = await store.findCalendar(tx, { id: persona.key });
    const url = addressOf(outbound, given, before);
    const settings = { id: persona.key, personaKey: persona.key, userId: null, knownTo: null, url, activity, mode };
    await changeSchedule(locked, async () => {
      if (url !== before?.url) await emptyCalendar(tx, persona.key);
      due.push(...(await saveAndFetch(tx, { ...(url === before?.url ? before : UNFETCHED), ...settings }, now)));
    });
    return show(tx, persona.key);
  });
}

export function refreshPersonaCalendar(engine: Engine, id: string): Promise<Result<PersonaCalendar>> {
  return withPersona(engine, id, async ({ tx, persona, now, due }) => {
    due.push(...(await saveAndFetch(tx, await calendarOf(tx, persona.key), now)));
    return show(tx, persona.key);
  });
}

/** Deletes a persona's calendar and drops its drafts in one commit. The traces that name an event go afterwards. */
export async function deletePersonaCalendar(engine: Engine, id: string): Promise<Result<void>> {
  const { value, due } = await withPersona(engine, id, async (locked) => {
    const { tx, persona, now, due } = locked;
    const calendar = await calendarOf(tx, persona.key);
    const events = await store.listCalendarEvents(tx, calendar.id);
    await changeSchedule(locked, () => store.deleteCalendar(tx, calendar.id));
    due.push(...(await store.dropDrafts(tx, persona.key, now)));
    return { key: persona.key, texts: [...new Set(events.flatMap(({ title }) => asInTraces(title ?? '', 4)))] };
  });
  await deleteTracesQuoting(engine.db, value.key, value.texts);
  return { value: undefined, due };
}
