import {
  found,
  type Instant,
  invalidRequest,
  KithError,
  LIMITS,
  type NewOverride,
  type Outlook,
  type Override,
  type Page,
  type Parsed,
  type Result,
} from '@kith/contracts';
import { type Life, outlookAt, toAvailability } from '@kith/core';
import * as store from '@kith/store';
import { digestOf } from '../conversation/client-ids.ts';
import { emitEvent } from '../conversation/events.ts';
import { withConversation } from '../conversation/lock.ts';
import type { Engine } from '../engine.ts';
import { NUMBER_CURSOR, type PageQuery, readCursor, toPage } from '../paging.ts';
import { emitPersonaEvent, retimeTurns, withPersona } from '../persona/lock.ts';
import { type Scope, subjectOf } from '../persona/scope.ts';
import { applyToTurn } from '../transition/apply.ts';

export async function getAvailability(
  engine: Engine,
  scope: Scope,
  at: Instant = engine.clock.now(),
): Promise<Outlook> {
  return outlookAt(found(await store.loadLife(engine.db, await subjectOf(engine, scope), at), scope.of, scope.id), at);
}

/** Changes a subject's overrides. It tells whether anything changed, and may give more for its caller. */
type Edit<T> = (tx: store.Transaction, subject: store.Subject, now: Instant) => Promise<T & { changed: boolean }>;

/** Runs an edit under its owner's lock, tells of a change by an event, and has the waiting turns timed again. */
function editOverrides<T>(engine: Engine, { of, id }: Scope, edit: Edit<T>): Promise<Result<T & { outlook: Outlook }>> {
  async function edited(
    tx: store.Transaction,
    subject: store.Subject,
    now: Instant,
  ): Promise<T & { changed: boolean; life: Life; outlook: Outlook }> {
    const done = await edit(tx, subject, now);
    const life = found(await store.loadLife(tx, subject, now), of, id);
    return { ...done, life, outlook: outlookAt(life, now) };
  }
  if (of === 'persona') {
    return withPersona(engine, id, async (locked) => {
      const done = await edited(locked.tx, { personaKey: locked.persona.key, conversationId: null }, locked.now);
      if (done.changed) await emitPersonaEvent(locked, 'availability.changed', done.outlook);
      await retimeTurns(locked);
      return done;
    });
  }
  return withConversation(engine, id, async (locked) => {
    const done = await edited(locked.tx, { personaKey: locked.persona.key, conversationId: id }, locked.now);
    if (done.changed) emitEvent(locked, null, 'availability.changed', done.outlook);
    locked.life = done.life;
    await applyToTurn(locked, { type: 'wake' });
    return done;
  });
}

type ManualOverride = Pick<store.OverrideRow, 'source' | 'mode' | 'reason' | 'startsAt' | 'endsAt'>;

function manualOverride({ mode, reason, from, until }: NewOverride, now: Instant): ManualOverride {
  const startsAt = from ?? now;
  const endsAt = until ?? null;
  if (endsAt !== null && endsAt <= startsAt) {
    throw invalidRequest([{ path: 'until', message: from ? 'Must be after `from`' : 'Must be in the future' }]);
  }
  return { source: 'manual', mode, reason: reason ?? null, startsAt, endsAt };
}

function toOverride(row: ManualOverride & { id: number }): Override {
  return { id: String(row.id), ...toAvailability({ ...row, from: row.startsAt, until: row.endsAt }) };
}

/** Adds an override in place of the manual ones that it wholly hides. */
export async function setAvailability(engine: Engine, scope: Scope, given: NewOverride): Promise<Result<Outlook>> {
  const { value, due } = await editOverrides(engine, scope, async (tx, subject, now) => {
    await store.addOverride(tx, subject, manualOverride(given, now), now);
    return { changed: true };
  });
  return { value: value.outlook, due };
}

export async function clearAvailability(engine: Engine, scope: Scope): Promise<Result<Outlook>> {
  const { value, due } = await editOverrides(engine, scope, async (tx, subject) => ({
    changed: await store.clearOverrides(tx, subject),
  }));
  return { value: value.outlook, due };
}

/** Adds an override beside the others. A repeated client id gives the first one again, for as long as that is stored. */
export async function addOverride(
  engine: Engine,
  scope: Scope,
  { clientId, ...given }: Parsed<'addPersonaOverride', 'body'>,
): Promise<Result<Override>> {
  const digest = clientId === undefined ? null : digestOf([given.mode, given.reason, given.from, given.until]);
  const { value, due } = await editOverrides(engine, scope, async (tx, subject, now) => {
    const first = clientId === undefined ? undefined : await store.findOverrideByClientId(tx, subject, clientId);
    if (first && first.digest !== digest)
      throw new KithError(
        'client_id_conflict',
        `The clientId ${JSON.stringify(clientId)} belongs to another override.`,
      );
    if (first) return { changed: false, row: first };

    const override = manualOverride(given, now);
    if (override.endsAt !== null && override.endsAt <= now)
      throw invalidRequest([{ path: 'until', message: 'Must be in the future' }]);
    if ((await store.countManualOverrides(tx, subject, now)) >= LIMITS.overrides)
      throw invalidRequest([
        { path: '', message: `Too many: the limit is ${LIMITS.overrides} overrides a ${scope.of}` },
      ]);
    const row = await store.insertOverride(tx, subject, { ...override, clientId: clientId ?? null, digest }, now);
    return { changed: true, row };
  });
  return { value: toOverride(value.row), due };
}

const OVERRIDE_ID = /^[1-9]\d{0,14}$/;

export async function removeOverride(engine: Engine, scope: Scope, id: string): Promise<Result<void>> {
  const { due } = await editOverrides(engine, scope, async (tx, subject) => {
    const removed = OVERRIDE_ID.test(id) && (await store.deleteOverride(tx, subject, Number(id)));
    return { changed: found(removed || null, 'override', id) };
  });
  return { value: undefined, due };
}

export async function listOverrides(
  engine: Engine,
  scope: Scope,
  { cursor, limit }: PageQuery,
): Promise<Page<Override>> {
  const before = readCursor(cursor, NUMBER_CURSOR) ?? Number.MAX_SAFE_INTEGER;
  const rows = await store.listOverrides(
    engine.db,
    await subjectOf(engine, scope),
    engine.clock.now(),
    before,
    limit + 1,
  );
  return toPage(rows, limit, (row) => row.id, toOverride);
}
