import { type ChatOccurrence, found, type Instant, iso, type Page, type ShownTrigger } from '@kith/contracts';
import { nextCron, silenceDueAt, triggerZone } from '@kith/core';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { ID_CURSOR, type PageQuery, readCursor, toPage } from '../paging.ts';
import { toOccurrence } from './occurrence.ts';

function nextAtOf(row: store.ListedTrigger): Instant | null {
  const { cron, dueFrom, firedWall, lastInboundAt, lastInChat } = row;
  if (dueFrom === null || row.conversationId === null) return dueFrom;
  if (row.afterSilenceSeconds !== null) return silenceDueAt(row, { lastInboundAt, last: lastInChat });
  const zone = triggerZone(row.timezone, row.userZone, row.personaZone);
  return cron === null ? dueFrom : nextCron({ cron, zone, firedWall }, dueFrom);
}

export function toTrigger(row: store.ListedTrigger): ShownTrigger {
  const { id, clientId, roomId, personaId, cron, afterSilenceSeconds, timezone, text, instruction, story } = row;
  const { digest, speaker, ifBusy, maxLateSeconds, paused, consent } = row;
  const last = row.lastInChat ?? row.last;
  return {
    id,
    clientId,
    callId: row.callId,
    conversationId: roomId === null ? row.conversationId : null,
    roomId,
    personaId,
    cron,
    at: iso(row.at),
    afterSilenceSeconds,
    timezone,
    text,
    instruction,
    story,
    digest,
    speaker,
    ifBusy,
    maxLateSeconds,
    paused,
    consent: consent && { by: consent.by, note: consent.note, at: iso(consent.at) },
    nextAt: iso(nextAtOf(row)),
    last: last && toOccurrence(last),
    createdAt: iso(row.createdAt),
  };
}

export async function requireTrigger(sql: store.Sql, id: string): Promise<store.ListedTrigger> {
  return found((await store.listTriggers(sql, { id }, 1))[0], 'trigger', id);
}

export async function getTrigger({ db }: Engine, id: string): Promise<ShownTrigger> {
  return toTrigger(await requireTrigger(db, id));
}

export async function listTriggers(
  { db }: Engine,
  query: store.TriggerFilter & PageQuery,
): Promise<Page<ShownTrigger>> {
  const rows = await store.listTriggers(db, { ...query, before: readCursor(query.cursor, ID_CURSOR) }, query.limit + 1);
  return toPage(rows, query.limit, ({ id }) => id, toTrigger);
}

export async function listTriggerOccurrences(
  { db }: Engine,
  triggerId: string,
  { limit, cursor }: PageQuery,
): Promise<Page<ChatOccurrence>> {
  await requireTrigger(db, triggerId);
  const rows = await store.listTriggerChats(db, { triggerId, after: readCursor(cursor, ID_CURSOR) }, limit + 1);
  return toPage(
    rows,
    limit,
    ({ conversationId }) => conversationId,
    ({ conversationId, last }) => ({ conversationId, ...toOccurrence(last) }),
  );
}
