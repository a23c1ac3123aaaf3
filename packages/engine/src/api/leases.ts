import {
  type Clock,
  type Instant,
  iso,
  KithError,
  type Lease,
  type LeaseRequest,
  LIMITS,
  type Page,
  SECOND,
} from '@kith/contracts';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { type PageQuery, readCursor, TEXT_CURSOR, toPage } from '../paging.ts';
import { requirePersona } from '../persona/lock.ts';

const stillWaiting = ({ waiters }: store.LeaseRow, now: Instant, but?: string): store.Waiter[] =>
  waiters.filter(({ holder, until }) => until > now && holder !== but);

function toLease(row: store.LeaseRow, now: Instant): Lease {
  const loads = stillWaiting(row, now).map(({ load }) => load);
  return {
    name: row.name,
    holder: row.holder,
    expiresAt: iso(row.expiresAt),
    waiting: loads.length,
    lowestWaitingLoad: loads.length > 0 ? Math.min(...loads) : null,
  };
}

/** Deletes the persona's expired leases, and refuses a further one if it has too many still. */
async function makeRoom(tx: store.Sql, personaKey: string, now: Instant): Promise<void> {
  await store.deleteExpiredLeases(tx, personaKey, now);
  if ((await store.listLeases(tx, personaKey, now)).length >= LIMITS.leases)
    throw new KithError('too_many_leases', `A persona has at most ${LIMITS.leases} leases. Give one up first.`);
}

/** A lease that has just become free is kept for a waiter with a lower load, for half of the asker's time. */
function mayTake(lease: store.LeaseRow, { holder, load, until }: store.Waiter, now: Instant): boolean {
  if (lease.expiresAt > now) return lease.holder === holder;
  const isKept = now - lease.expiresAt < (until - now) / 2;
  return !isKept || stillWaiting(lease, now, holder).every((waiter) => waiter.load >= load);
}

/** Gives the lease to the asker if it is free, and else notes that the asker waits. */
async function takeOrWait(
  tx: store.Sql,
  key: store.LeaseKey,
  asker: store.Waiter,
  clock: Clock,
): Promise<store.LeaseRow> {
  const { holder, until } = asker;
  const stored = await store.lockLease(tx, key);
  const now = clock.now();
  if (!stored) await makeRoom(tx, key.personaKey, now);
  const waiters = stored ? stillWaiting(stored, now, holder) : [];
  const lease =
    stored && !mayTake(stored, asker, now)
      ? { ...stored, waiters: [...waiters, asker].slice(-LIMITS.leaseWaiters) }
      : { name: key.name, holder, expiresAt: Math.max(until, stored?.expiresAt ?? 0), waiters };
  await store.saveLease(tx, key.personaKey, lease);
  return lease;
}

export async function takeLease(
  engine: Engine,
  personaId: string,
  name: string,
  { holder, ttlSeconds, load }: LeaseRequest,
): Promise<Lease & { held: boolean }> {
  const { db, clock } = engine;
  const key = { personaKey: (await requirePersona(engine, personaId)).key, name };
  const now = clock.now();
  const until = now + ttlSeconds * SECOND;
  const lease =
    (await store.renewLease(db.hot, key, holder, { now, until })) ??
    (await db.hot
      .transaction((tx) => takeOrWait(tx, key, { holder, load, until }, clock))
      .catch(async (error: unknown) => {
        // If the persona was deleted meanwhile, this throws `persona_not_found` in place of the database's error.
        await requirePersona(engine, personaId);
        throw error;
      }));
  return {
    ...toLease(lease, now),
    held: lease.holder === holder && !lease.waiters.some((waiter) => waiter.holder === holder),
  };
}

/** Ends a holder's lease or wait. The row stays, so that the next holder learns who else waits. */
export async function releaseLease(engine: Engine, personaId: string, name: string, holder: string): Promise<void> {
  const personaKey = (await requirePersona(engine, personaId)).key;
  await engine.db.hot.transaction(async (tx) => {
    const lease = await store.lockLease(tx, { personaKey, name });
    if (!lease) return;
    const now = engine.clock.now();
    const expiresAt = lease.holder === holder ? Math.min(now, lease.expiresAt) : lease.expiresAt;
    await store.saveLease(tx, personaKey, { ...lease, expiresAt, waiters: stillWaiting(lease, now, holder) });
  });
}

export async function listLeases(
  engine: Engine,
  personaId: string,
  { cursor, limit }: PageQuery,
): Promise<Page<Lease>> {
  const now = engine.clock.now();
  const rows = await store.listLeases(
    engine.db,
    (await requirePersona(engine, personaId)).key,
    now,
    readCursor(cursor, TEXT_CURSOR),
  );
  return toPage(
    rows,
    limit,
    ({ name }) => name,
    (row) => toLease(row, now),
  );
}
