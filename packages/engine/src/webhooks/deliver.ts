import { type DueStep, type Outbound, SECOND } from '@kith/contracts';
import { deliveryRetryMs, jittered } from '@kith/core';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { drop, type Handlers } from '../steps/handler.ts';
import { afterAttempt, isStale, isTyping, TYPING_TIMEOUT } from './attempt.ts';
import { expedite } from './expedite.ts';
import { Gate } from './gate.ts';
import { noteResult, probe } from './health.ts';
import { signedRequest } from './signing.ts';

export interface WebhookSettings {
  outbound: Outbound;
  timeoutMs: number;
  /** Requests at once to one endpoint. */
  perEndpoint: number;
}

/** The lease outlasts the request by this much. */
const LEASE_MARGIN = 5 * SECOND;

/** One job sends a stream's deliveries for this long, then makes way for other streams. */
const RUN_FOR = SECOND;

/** Records what became of a head, if anything did, and leases the next. */
async function leaseNext(
  { db, clock }: Engine,
  step: DueStep,
  leaseMs: number,
  attempts: number,
  done?: store.DeliveryRow,
): Promise<store.Lease | undefined> {
  const { lease } = await db.shared('deliver', async (tx) => {
    if (!(await store.lockStep(tx, step))) return {};
    if (done) tx.defer(store.saveDelivery(tx, done));
    const leasing = store.leaseHead(tx, step, clock.now() + leaseMs, attempts);
    tx.defer(leasing);
    return { lease: leasing };
  });
  return lease;
}

function retryLater({ db, clock, random }: Engine, step: DueStep, failed: store.DeliveryRow): Promise<DueStep[]> {
  const now = clock.now();
  const dueAt = Math.max(failed.notBefore ?? 0, now + deliveryRetryMs(now - (failed.failingSince ?? now), random));
  return db.transaction(async (tx) => {
    if (!(await store.lockStep(tx, step))) return [];
    tx.defer(store.saveDelivery(tx, failed));
    return store.postponeStep(tx, step, { dueAt, attempts: 0, lane: 'background' });
  });
}

/** Lease, send, record; and again while the stream has more. No connection is held during a request. */
async function sendStream(
  engine: Engine,
  { outbound, timeoutMs }: WebhookSettings,
  step: DueStep,
  attempts: number,
): Promise<DueStep[]> {
  const { db, clock } = engine;
  const leaseMs = timeoutMs + LEASE_MARGIN;
  const due: DueStep[] = [];
  let stopAt = clock.now() + RUN_FOR;
  for (let lease = await leaseNext(engine, step, leaseMs, attempts), first = true; lease; first = false) {
    const { step: leased, endpoint, head }: store.Lease = lease;
    const started = clock.now();
    if (!endpoint || endpoint.disabledReason || isStale(head, started)) {
      const status = endpoint && !endpoint.disabledReason ? 'dropped' : 'dead';
      lease = await leaseNext(engine, leased, leaseMs, 1, { ...head, status });
      continue;
    }
    if ((!first && started >= stopAt) || (head.notBefore ?? 0) > started) {
      const dueAt = Math.max(started, head.notBefore ?? 0);
      return [...due, ...(await store.postponeStep(db, leased, { dueAt, attempts: 0, lane: 'live' }))];
    }
    // A process that stood still since it took the lease may have lost it.
    if (started + timeoutMs > leased.dueAt) return due;
    const patience = isTyping(head) ? Math.min(timeoutMs, TYPING_TIMEOUT) : timeoutMs;
    const result = await outbound.post(signedRequest(endpoint, store.toEvent(head), started, patience));
    const tried = afterAttempt(head, result, started, clock.now());
    engine.metrics?.delivery(tried.status === 'pending' ? 'failed' : tried.status);
    if (tried.status === 'pending') due.push(...(await retryLater(engine, leased, tried)));
    lease = tried.status === 'pending' ? undefined : await leaseNext(engine, leased, leaseMs, 1, tried);
    if (result.status === 410) stopAt = started;
    if (tried.status !== 'dropped' || result.status === 410) due.push(...(await noteResult(engine, endpoint, result)));
  }
  return due;
}

/** The head that keeps crashing its worker is dead, and the stream goes on. */
function skipHead({ db, clock }: Engine, step: DueStep): Promise<DueStep[]> {
  return db.transaction(async (tx) => {
    const [, lease] = await Promise.all([store.lockStep(tx, step), store.leaseHead(tx, step, clock.now(), 0)]);
    if (!lease) return [];
    await store.saveDelivery(tx, { ...lease.head, status: 'dead' });
    return store.postponeStep(tx, lease.step, { dueAt: clock.now(), attempts: 0 });
  });
}

export function webhookSteps(settings: WebhookSettings): Handlers {
  // Retries share a small lane, so one endpoint gets only a part of that too.
  const gates = { all: new Gate(settings.perEndpoint), retries: new Gate(Math.ceil(settings.perEndpoint / 4)) };
  async function run(engine: Engine, step: DueStep, _signal: unknown, attempts: number): Promise<DueStep[]> {
    const [endpointId = '', stream = ''] = step.subject.split('.');
    // An event that travels alone is rare and must not wait: a crisis, a fleet's alert or a test.
    if (stream.startsWith('evt_')) return sendStream(engine, settings, step, attempts);
    const send = (): Promise<DueStep[] | undefined> =>
      gates.all.pass(endpointId, () => sendStream(engine, settings, step, attempts));
    const due = await (step.lane === 'live' ? send() : gates.retries.pass(endpointId, send));
    return (
      due ??
      store.postponeStep(engine.db, step, {
        dueAt: engine.clock.now() + jittered(SECOND, engine.random),
        attempts: attempts - 1,
      })
    );
  }
  return {
    deliver: { run, giveUp: skipHead },
    probe: { run: probe, giveUp: drop },
    expedite: { run: expedite, giveUp: drop },
  };
}
