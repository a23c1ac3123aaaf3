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

/** A stream's head, which its holder alone may send until `step` falls due. */
interface Lease {
  step: DueStep;
  endpoint: store.Endpoint;
  head: store.DeliveryRow;
}

const partsOf = (step: DueStep): [endpointId: string, stream: string] => step.subject.split('.') as [string, string];

/**
 * With the stream's step locked: leases its head, or leaves the step for when the head may go, or ends an empty stream.
 * Whoever adds a delivery takes the same lock, so none is missed.
 */
async function nextLease(
  tx: store.Transaction,
  { clock }: Engine,
  step: DueStep,
  leaseMs: number | null,
  attempts: number,
): Promise<Lease | DueStep[]> {
  const [endpointId, stream] = partsOf(step);
  const endpoint = await store.findEndpoint(tx, endpointId);
  for (;;) {
    const head = await store.headOfStream(tx, endpointId, stream);
    const now = clock.now();
    if (!head) {
      await store.finishStep(tx, step);
      return [];
    }
    if (!endpoint || endpoint.disabledReason) await store.saveDelivery(tx, { ...head, status: 'dead' });
    else if (isStale(head, now)) await store.saveDelivery(tx, { ...head, status: 'dropped' });
    else if (leaseMs === null || (head.notBefore ?? 0) > now) {
      return store.postponeStep(tx, step, { dueAt: Math.max(now, head.notBefore ?? 0), attempts: 0, lane: 'live' });
    } else {
      const [leased] = await store.postponeStep(tx, step, { dueAt: now + leaseMs, attempts, leased: true });
      return { step: leased as DueStep, endpoint, head };
    }
  }
}

function retryLater(
  tx: store.Transaction,
  { clock, random }: Engine,
  step: DueStep,
  failed: store.DeliveryRow,
): Promise<DueStep[]> {
  const now = clock.now();
  const dueAt = Math.max(failed.notBefore ?? 0, now + deliveryRetryMs(now - (failed.failingSince ?? now), random));
  return store.postponeStep(tx, step, { dueAt, attempts: 0, lane: 'background' });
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
  const stopAt = clock.now() + RUN_FOR;
  const due: DueStep[] = [];
  let next = await db.transaction(async (tx) =>
    (await store.lockStep(tx, step)) ? nextLease(tx, engine, step, leaseMs, attempts) : [],
  );

  while (!Array.isArray(next)) {
    const { step: leased, endpoint, head } = next;
    const started = clock.now();
    // A process that stood still since it took the lease may have lost it.
    if (started + timeoutMs > leased.dueAt) return due;
    const result = await outbound.post(
      signedRequest(
        endpoint,
        store.toEvent(head),
        started,
        isTyping(head) ? Math.min(timeoutMs, TYPING_TIMEOUT) : timeoutMs,
      ),
    );
    const tried = afterAttempt(head, result, started, clock.now());
    engine.metrics?.delivery(tried.status === 'pending' ? 'failed' : tried.status);
    next = await db.transaction(async (tx) => {
      if (!(await store.lockStep(tx, leased))) return [];
      await store.saveDelivery(tx, tried);
      if (tried.status === 'pending') return retryLater(tx, engine, leased, tried);
      return nextLease(tx, engine, leased, clock.now() < stopAt && result.status !== 410 ? leaseMs : null, 1);
    });
    if (tried.status !== 'dropped' || result.status === 410) due.push(...(await noteResult(engine, endpoint, result)));
  }
  return [...due, ...next];
}

/** The head that keeps crashing its worker is dead, and the stream goes on. */
function skipHead(engine: Engine, step: DueStep): Promise<DueStep[]> {
  return engine.db.transaction(async (tx) => {
    if (!(await store.lockStep(tx, step))) return [];
    const head = await store.headOfStream(tx, ...partsOf(step));
    if (head) await store.saveDelivery(tx, { ...head, status: 'dead' });
    return store.postponeStep(tx, step, { dueAt: engine.clock.now(), attempts: 0 });
  });
}

export function webhookSteps(settings: WebhookSettings): Handlers {
  // Retries share a small lane, so one endpoint gets only a part of that too.
  const gates = { all: new Gate(settings.perEndpoint), retries: new Gate(Math.ceil(settings.perEndpoint / 4)) };
  async function run(engine: Engine, step: DueStep, _signal: unknown, attempts: number): Promise<DueStep[]> {
    const [endpointId, stream] = partsOf(step);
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
