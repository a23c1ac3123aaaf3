import { type DeliveryStatus, type DueStep, type Instant, type Outbound, SECOND } from '@kith/contracts';
import { deliveryRetryMs, jittered } from '@kith/core';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { drop, type Handlers } from '../step.ts';
import { afterAttempt, isStale, isTooLarge, isTyping, TYPING_TIMEOUT } from './attempt.ts';
import { expedite } from './expedite.ts';
import { failedSinceLastTry } from './failing-time.ts';
import { Gate } from './gate.ts';
import { isGone, noteResult, probe } from './health.ts';
import { payloadOf } from './payload.ts';
import { signedRequest } from './signing.ts';
import { webhookSpanOf } from './span.ts';

export interface WebhookSettings {
  outbound: Outbound;
  timeoutMs: number;
  /** The most requests that one process makes to an endpoint at once. */
  perEndpoint: number;
}

/** The lease outlasts the request by this much. */
const LEASE_MARGIN = 5 * SECOND;

/** One job sends a stream's deliveries for this long, then makes way for other streams. */
const RUN_FOR = SECOND;

/** The attempt count of a head that is leased straight after the one before it. */
const FIRST_ATTEMPT = 1;

/** Makes the handlers of the webhook steps. A `deliver` step sends one stream's events to one endpoint, in order. */
export function webhookSteps(settings: WebhookSettings): Handlers {
  // Retries share a small lane, so one endpoint gets only a part of that too.
  const gates = { all: new Gate(settings.perEndpoint), retries: new Gate(Math.ceil(settings.perEndpoint / 4)) };
  async function run(engine: Engine, step: DueStep, _signal: unknown, attempts: number): Promise<DueStep[]> {
    const [endpointId = '', stream = ''] = step.subject.split('.');
    // An event with a stream of its own skips the gates. It is rare and must not wait: a crisis, a fleet's alert or a
    // test.
    if (stream.startsWith('evt_')) return sendStream(engine, settings, step, attempts);
    const send = (): Promise<DueStep[] | undefined> =>
      gates.all.pass(endpointId, () => sendStream(engine, settings, step, attempts));
    const due = await (step.lane === 'live' ? send() : gates.retries.pass(endpointId, send));
    if (due) return due;
    // The endpoint has no place free. Nothing was tried, so the attempt is given back.
    const dueAt = engine.clock.now() + jittered(SECOND, engine.random);
    return store.postponeStep(engine.db, step, { dueAt, attempts: attempts - 1 });
  }
  return {
    deliver: { run, giveUp: skipHead },
    probe: { run: probe, giveUp: drop },
    expedite: { run: expedite, giveUp: drop },
  };
}

/**
 * Leases, sends and records one head after another while the stream has more. No database connection is in use during a
 * request.
 */
async function sendStream(
  engine: Engine,
  settings: WebhookSettings,
  step: DueStep,
  attempts: number,
): Promise<DueStep[]> {
  const { db, clock } = engine;
  function skip(from: DueStep, unsent: store.DeliveryRow[], status: DeliveryStatus): Promise<store.Lease | undefined> {
    const done = unsent.map((delivery) => ({ ...delivery, status }));
    return leaseNext(engine, settings, from, FIRST_ATTEMPT, done);
  }
  const due: DueStep[] = [];
  let stopAt = clock.now() + RUN_FOR;
  const first = await leaseNext(engine, settings, step, attempts);
  let lease = first;
  while (lease) {
    const { endpoint, head, behind } = lease;
    const now = clock.now();
    if (!endpoint || endpoint.disabledReason) {
      lease = await skip(lease.step, [head, ...behind], 'dead');
      continue;
    }
    const stale = [head, ...behind].filter((delivery) => isStale(delivery, now));
    if (stale.length > 0) {
      lease = await skip(lease.step, stale, 'dropped');
      continue;
    }
    const dueAt = Math.max(now, head.notBefore ?? 0);
    const outOfTime = lease !== first && now >= stopAt;
    // A process that stood still since it took the lease may lose it during a request. If it still has it, it hands it back.
    const leaseIsShort = now + settings.timeoutMs > lease.step.dueAt;
    if (outOfTime || leaseIsShort || dueAt > now)
      return [...due, ...(await store.postponeStep(db, lease.step, { dueAt, attempts: 0, lane: 'live' }))];

    const sent = await sendHead(engine, settings, lease, endpoint, now);
    due.push(...sent.due);
    // The next lease was taken before the endpoint was disabled, and still shows it as enabled.
    if (sent.endpointGone) stopAt = now;
    lease = sent.next;
  }
  return due;
}

/**
 * Saves the `done` deliveries, and leases the stream's next head. Gives undefined if the stream is empty
 * or the step has moved.
 */
async function leaseNext(
  { db, clock }: Engine,
  { timeoutMs }: WebhookSettings,
  step: DueStep,
  attempts: number,
  done: store.DeliveryRow[] = [],
): Promise<store.Lease | undefined> {
  const { lease } = await db.sharedTransaction('deliver', async (tx) => {
    if (!(await store.lockStep(tx, step))) return {};
    if (done.length > 0) tx.defer(store.saveDeliveries(tx, step, done));
    const leasing = store.leaseHead(tx, step, clock.now() + timeoutMs + LEASE_MARGIN, attempts);
    tx.defer(leasing);
    return { lease: leasing };
  });
  return lease;
}

interface Sent {
  /** The lease of the next head. There is none if the stream is empty, or waits for a retry. */
  next: store.Lease | undefined;
  due: DueStep[];
  endpointGone: boolean;
}

/** Posts a leased head or its batch, and records the result: first on the deliveries, then on the endpoint. */
async function sendHead(
  engine: Engine,
  settings: WebhookSettings,
  lease: store.Lease,
  endpoint: store.Endpoint,
  started: Instant,
): Promise<Sent> {
  const { outbound, timeoutMs } = settings;
  const { step, head } = lease;
  const payload = payloadOf(lease, endpoint);
  const timeout = payload.deliveries.every(isTyping) ? Math.min(timeoutMs, TYPING_TIMEOUT) : timeoutMs;
  const span = engine.tracer && webhookSpanOf(payload.deliveries);
  const result = await outbound.post({ ...signedRequest(endpoint, payload.body, started, timeout), span });
  const now = engine.clock.now();
  const failedMs = failedSinceLastTry(head, endpoint, now);
  const tried = afterAttempt(payload, result, started, now, failedMs);
  // A request counts once, by its first event that gets retries.
  const { status } = tried.find((delivery) => !isTyping(delivery)) ?? (tried[0] as store.DeliveryRow);
  if (!isTooLarge(payload, result)) engine.metrics?.delivery(status === 'pending' ? 'failed' : status);

  const sent: Sent = { next: undefined, due: [], endpointGone: isGone(result) };
  const failed = tried.find(({ status, failingSince }) => status === 'pending' && failingSince !== null);
  if (failed) sent.due.push(...(await retryLater(engine, step, failed, tried)));
  else sent.next = await leaseNext(engine, settings, step, FIRST_ATTEMPT, tried);
  // Neither a typing event's one short try nor a batch that was too large shows that the endpoint is failing.
  const isExcused = tried.every(({ status }) => status === 'dropped') || isTooLarge(payload, result);
  if (!isExcused || sent.endpointGone) sent.due.push(...(await noteResult(engine, endpoint, result, failedMs)));
  return sent;
}

/** Saves all that were `tried`, and puts the stream off until the `failed` one among them is due again. */
function retryLater(
  { db, clock, random }: Engine,
  step: DueStep,
  failed: store.DeliveryRow,
  tried: store.DeliveryRow[],
): Promise<DueStep[]> {
  const now = clock.now();
  const dueAt = Math.max(failed.notBefore ?? 0, now + deliveryRetryMs(now - (failed.failingSince ?? now), random));
  return db.transaction(async (tx) => {
    if (!(await store.lockStep(tx, step))) return [];
    tx.defer(store.saveDeliveries(tx, step, tried));
    return store.postponeStep(tx, step, { dueAt, attempts: 0, lane: 'background' });
  });
}

/** Gives up a `deliver` step: the head that keeps crashing its worker is marked dead, and the stream goes on. */
function skipHead({ db, clock }: Engine, step: DueStep): Promise<DueStep[]> {
  return db.transaction(async (tx) => {
    const [, lease] = await Promise.all([store.lockStep(tx, step), store.leaseHead(tx, step, clock.now(), 0)]);
    if (!lease) return [];
    await store.saveDeliveries(tx, step, [{ ...lease.head, status: 'dead' }]);
    return store.postponeStep(tx, lease.step, { dueAt: clock.now(), attempts: 0 });
  });
}
