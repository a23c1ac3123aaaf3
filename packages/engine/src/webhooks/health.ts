import { type DueStep, type OutboundResult, SECOND } from '@kith/contracts';
import { ENDPOINT_DISABLED_AFTER, probeMs } from '@kith/core';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { succeeded } from './attempt.ts';

/** An endpoint that refuses one conversation and takes the others would else have its backlog released all the time. */
const RELEASE_AT_MOST_EVERY = 10 * SECOND;

/** The receiver asks for no more requests. */
export const isGone = ({ status }: OutboundResult): boolean => status === 410;

export async function disable(
  tx: store.Transaction,
  endpoint: store.Endpoint,
  reason: NonNullable<store.Endpoint['disabledReason']>,
): Promise<void> {
  await store.saveEndpoint(tx, { ...endpoint, disabledReason: reason });
  await store.abandonPending(tx, endpoint.id);
}

export function probeAt(tx: store.Transaction, endpointId: string, dueAt: number): Promise<DueStep[]> {
  return store.putStep(tx, { kind: 'probe', subject: endpointId, dueAt, lane: 'live' });
}

/** Records that an endpoint began to fail, came back or is gone. Any other result leaves its row alone. */
export async function noteResult(
  { db, clock, random, log }: Engine,
  seen: store.Endpoint,
  result: OutboundResult,
): Promise<DueStep[]> {
  const ok = succeeded(result);
  const gone = isGone(result);
  const isNews = (endpoint: store.Endpoint | undefined): boolean => ok !== (endpoint?.failingSince === null);
  const known = ok ? seen : await store.findEndpoint(db, seen.id);
  if (!gone && !isNews(known)) return [];

  return db.transaction(async (tx) => {
    const endpoint = await store.lockEndpoint(tx, seen.id);
    if (!endpoint || endpoint.disabledReason || endpoint.url !== seen.url) return [];
    const now = clock.now();
    if (gone) {
      log.warn({ webhookId: endpoint.id }, 'An endpoint answered 410 and is disabled');
      await disable(tx, endpoint, 'gone');
      return [];
    }
    if (!isNews(endpoint)) return [];
    if (ok) log.info({ webhookId: endpoint.id }, 'An endpoint is back');
    else log.warn({ webhookId: endpoint.id, status: result.status, error: result.error }, 'An endpoint is failing');
    await store.saveEndpoint(tx, { ...endpoint, failingSince: ok ? null : now });
    const releaseAt = Math.max(now, (endpoint.releasedAt ?? 0) + RELEASE_AT_MOST_EVERY);
    return probeAt(tx, endpoint.id, ok ? releaseAt : now + probeMs(0, random));
  });
}

/** While an endpoint fails, tries one of its streams ahead of its retry. Once it is back, releases them all. */
export function probe({ db, clock, random, log }: Engine, step: DueStep): Promise<DueStep[]> {
  return db.transaction(async (tx) => {
    const endpoint = await store.lockEndpoint(tx, step.subject);
    if (!(await store.finishStep(tx, step)) || !endpoint || endpoint.disabledReason) return [];
    const now = clock.now();
    if (endpoint.failingSince === null) {
      await store.saveEndpoint(tx, { ...endpoint, releasedAt: now });
      await store.releaseBacklog(tx, endpoint.id, now);
      return [];
    }
    if (now - endpoint.failingSince >= ENDPOINT_DISABLED_AFTER) {
      log.warn({ webhookId: endpoint.id }, 'An endpoint failed for five days and is disabled');
      await disable(tx, endpoint, 'failing');
      return [];
    }
    const hastened = await store.hastenOneStream(tx, endpoint.id, now);
    return [...hastened, ...(await probeAt(tx, endpoint.id, now + probeMs(now - endpoint.failingSince, random)))];
  });
}
