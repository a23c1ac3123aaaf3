import {
  type Availability,
  found,
  type Instant,
  invalidRequest,
  type NewOverride,
  type Outlook,
  type Page,
  type Result,
} from '@kith/contracts';
import { type Life, outlookAt, toAvailability } from '@kith/core';
import * as store from '@kith/store';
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

/** Changes a subject's overrides, and tells whether anything changed. */
type Edit = (tx: store.Transaction, subject: store.Subject, now: Instant) => Promise<boolean>;

function editOverrides(engine: Engine, { of, id }: Scope, edit: Edit): Promise<Result<Outlook>> {
  async function edited(
    tx: store.Transaction,
    subject: store.Subject,
    now: Instant,
  ): Promise<{ changed: boolean; life: Life; outlook: Outlook }> {
    const changed = await edit(tx, subject, now);
    const life = found(await store.loadLife(tx, subject, now), of, id);
    return { changed, life, outlook: outlookAt(life, now) };
  }
  if (of === 'persona') {
    return withPersona(engine, id, async (locked) => {
      const { changed, outlook } = await edited(
        locked.tx,
        { personaKey: locked.persona.key, conversationId: null },
        locked.now,
      );
      if (changed) await emitPersonaEvent(locked, 'availability.changed', outlook);
      await retimeTurns(locked);
      return outlook;
    });
  }
  return withConversation(engine, id, async (locked) => {
    const { changed, life, outlook } = await edited(
      locked.tx,
      { personaKey: locked.persona.key, conversationId: id },
      locked.now,
    );
    if (changed) emitEvent(locked, null, 'availability.changed', outlook);
    locked.life = life;
    await applyToTurn(locked, { type: 'wake' });
    return outlook;
  });
}

export function setAvailability(
  engine: Engine,
  scope: Scope,
  { mode, reason, from, until }: NewOverride,
): Promise<Result<Outlook>> {
  return editOverrides(engine, scope, async (tx, subject, now) => {
    const startsAt = from ?? now;
    const endsAt = until ?? null;
    if (endsAt !== null && endsAt <= startsAt) {
      throw invalidRequest([{ path: 'until', message: from ? 'Must be after `from`' : 'Must be in the future' }]);
    }
    await store.addOverride(tx, subject, { source: 'manual', mode, reason: reason ?? null, startsAt, endsAt }, now);
    return true;
  });
}

export function clearAvailability(engine: Engine, scope: Scope): Promise<Result<Outlook>> {
  return editOverrides(engine, scope, store.clearOverrides);
}

export async function listOverrides(
  engine: Engine,
  scope: Scope,
  { cursor, limit }: PageQuery,
): Promise<Page<Availability>> {
  const before = readCursor(cursor, NUMBER_CURSOR) ?? Number.MAX_SAFE_INTEGER;
  const rows = await store.listOverrides(
    engine.db,
    await subjectOf(engine, scope),
    engine.clock.now(),
    before,
    limit + 1,
  );
  return toPage(
    rows,
    limit,
    (row) => row.id,
    (row) => toAvailability({ ...row, from: row.startsAt, until: row.endsAt }),
  );
}
