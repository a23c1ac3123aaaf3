import { type DueStep, type Instant, type OutboundResult, SECOND } from '@kith/contracts';
import { ENDPOINT_DISABLED_AFTER, probeMs } from '@kith/core';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { succeeded } from './attempt.ts';
import { LATE_AFTER } from './failing-time.ts';

/**
 * A backlog is released at most this often. An endpoint that refuses one conversation and takes the others would
 * otherwise cause releases all the time.
 */
const RELEASE_AT_MOST_EVERY = 10 * SECOND;

/** An endpoint's failing time grows by at least this much, so that a busy one's row is not written for each try. */
const LEAST_COUNTED = 10 * SECOND;

/** Tells whether the receiver asked for no more requests. */
export const isGone = ({ status }: OutboundResult): boolean => status === 410;

export async function disable(
  tx: store.Transaction,
  endpoint: store.Endpoint,
  reason: NonNullable<store.Endpoint['disabledReason']>,
): Promise<void> {
  await store.saveEndpoint(tx, { ...endpoint, disabledReason: reason });
  await store.abandonPending(tx, endpoint.id);
}

const probeStep = (subject: string, dueAt: Instant): store.StepPlan => ({
  kind: 'probe',
  subject,
  dueAt,
  lane: 'live',
});

export function probeAt(tx: store.Transaction, endpointId: string, dueAt: Instant): Promise<DueStep[]> {
  return store.putStep(tx, probeStep(endpointId, dueAt));
}

/** Runs `change` under the endpoint's lock, unless it was deleted, disabled or given another URL during the request. */
function changeHealth(
  { db, clock }: Engine,
  seen: store.Endpoint,
  change: (tx: store.Transaction, endpoint: store.Endpoint, now: Instant) => Promise<DueStep[]>,
): Promise<DueStep[]> {
  return db.transaction(async (tx) => {
    const endpoint = await store.lockEndpoint(tx, seen.id);
    return !endpoint || endpoint.disabledReason || endpoint.url !== seen.url ? [] : change(tx, endpoint, clock.now());
  });
}

function noteGone(engine: Engine, seen: store.Endpoint): Promise<DueStep[]> {
  return changeHealth(engine, seen, async (tx, endpoint) => {
    engine.log.warn({ webhookId: endpoint.id }, 'An endpoint answered 410 and is disabled');
    await disable(tx, endpoint, 'gone');
    return [];
  });
}

function noteRecovery(engine: Engine, seen: store.Endpoint): Promise<DueStep[]> {
  return changeHealth(engine, seen, async (tx, endpoint, now) => {
    if (endpoint.failingSince === null) return [];
    engine.log.info({ webhookId: endpoint.id }, 'An endpoint is back');
    await store.saveEndpoint(tx, { ...endpoint, failingSince: null });
    return probeAt(tx, endpoint.id, Math.max(now, (endpoint.releasedAt ?? 0) + RELEASE_AT_MOST_EVERY));
  });
}

function noteFirstFailure(engine: Engine, seen: store.Endpoint, { status, error }: OutboundResult): Promise<DueStep[]> {
  return changeHealth(engine, seen, async (tx, endpoint, now) => {
    if (endpoint.failingSince !== null) return [];
    engine.log.warn({ webhookId: endpoint.id, status, error }, 'An endpoint is failing');
    await store.saveEndpoint(tx, { ...endpoint, failingSince: now, failedMs: 0, countedAt: now });
    return probeAt(tx, endpoint.id, now + probeMs(0, engine.random));
  });
}

/**
 * Gives the part of `failedMs` that the endpoint has not counted yet. Its deliveries fail side by side, so their times
 * overlap.
 */
function uncounted({ failingSince, countedAt }: store.Endpoint, failedMs: number, now: Instant): number {
  return failingSince === null ? 0 : Math.min(failedMs, now - (countedAt ?? failingSince));
}

function countFailure(engine: Engine, seen: store.Endpoint, failedMs: number): Promise<DueStep[]> {
  return changeHealth(engine, seen, async (tx, before, now) => {
    const more = uncounted(before, failedMs, now);
    if (more <= 0) return [];
    const endpoint = { ...before, failedMs: before.failedMs + more, countedAt: now };
    if (endpoint.failedMs < ENDPOINT_DISABLED_AFTER) await store.saveEndpoint(tx, endpoint);
    else {
      engine.log.warn({ webhookId: endpoint.id }, 'An endpoint failed for five days and is disabled');
      await disable(tx, endpoint, 'failing');
    }
    return [];
  });
}

/** Records what a try says of its endpoint. `failedMs` is the time that a failure adds to its own delivery's. */
export async function noteResult(
  engine: Engine,
  seen: store.Endpoint,
  result: OutboundResult,
  failedMs: number,
): Promise<DueStep[]> {
  if (isGone(result)) return noteGone(engine, seen);
  if (succeeded(result)) return seen.failingSince === null ? [] : noteRecovery(engine, seen);

  const { db, clock, random } = engine;
  const endpoint = await store.findEndpoint(db, seen.id);
  if (!endpoint || endpoint.disabledReason) return [];
  if (endpoint.failingSince === null) return noteFirstFailure(engine, seen, result);
  const now = clock.now();
  // The probes end when nothing is left to try, so a new failure must start them again.
  const probing = await store.ensureStep(db, probeStep(endpoint.id, now + probeMs(endpoint.failedMs, random)));
  if (uncounted(endpoint, failedMs, now) >= LEAST_COUNTED) await countFailure(engine, seen, failedMs);
  return probing;
}

/** While an endpoint fails, tries one of its streams ahead of its retry. Once it is back, releases them all. */
export function probe({ db, clock, random }: Engine, step: DueStep): Promise<DueStep[]> {
  return db.transaction(async (tx) => {
    const endpoint = await store.lockEndpoint(tx, step.subject);
    if (!(await store.finishStep(tx, step)) || !endpoint || endpoint.disabledReason) return [];
    const now = clock.now();
    // Probes are never far apart, so a late one is how an endpoint learns that Kith was off.
    const resumedAt = now - step.dueAt > LATE_AFTER ? now : endpoint.resumedAt;
    if (endpoint.failingSince === null) {
      await store.saveEndpoint(tx, { ...endpoint, releasedAt: now, resumedAt });
      await store.releaseBacklog(tx, endpoint.id, now);
      return [];
    }
    if (resumedAt !== endpoint.resumedAt) await store.saveEndpoint(tx, { ...endpoint, resumedAt });
    if (!(await store.hasFailingDeliveries(tx, endpoint.id))) return [];
    const hastened = await store.hastenOneStream(tx, endpoint.id, now);
    return [...hastened, ...(await probeAt(tx, endpoint.id, now + probeMs(now - endpoint.failingSince, random)))];
  });
}
