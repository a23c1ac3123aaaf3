import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '@kith/contracts';
import { ModelError } from '@kith/models';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';

/** A killed worker's slot is free after this long. A live worker renews its slot well before. */
const LEASE = 10 * SECOND;
const RENEW_EVERY = 2 * SECOND;
const POLL_MS = 50;

/** A call cannot be made now, through no fault of its step, which comes back after `waitMs`. */
export class NotNow extends Error {
  constructor(readonly waitMs: number) {
    super('The model call has to wait.');
  }
}

/**
 * The process's waiting calls, by provider and rank. Only the first of a line polls the database, and the others wait
 * behind it.
 */
const lines = new WeakMap<Engine, Map<string, { last: Promise<unknown>; length: number }>>();

function inLine<T>(engine: Engine, name: string, longest: number, work: () => Promise<T>): Promise<T> {
  const own = lines.get(engine) ?? new Map();
  const line = own.get(name) ?? { last: Promise.resolve(), length: 0 };
  lines.set(engine, own.set(name, line));
  // Each waiting call occupies one of the worker's jobs, and too many would starve other work.
  if (line.length >= longest) throw new NotNow(2 * SECOND);
  line.length += 1;
  const result = line.last.then(work).finally(() => {
    line.length -= 1;
  });
  line.last = result.catch(() => {});
  return result;
}

export interface SlotRequest {
  provider: string;
  limit: number;
  /** A reply goes ahead of background work. */
  live: boolean;
  signal: AbortSignal | undefined;
  /** Throws if there is no more point in waiting. */
  check(): void;
}

/** Renews a slot until the timer is cleared. Calls `lose` with the reason once the slot has lapsed, or is about to. */
function keepSlot({ db, clock }: Engine, { id, provider }: store.Ticket, lose: (why: Error) => void): NodeJS.Timeout {
  let safeUntil = clock.now() + LEASE - RENEW_EVERY;
  return setInterval(() => {
    const now = clock.now();
    // If the database is down, the lease runs out unnoticed, so the call is aborted before that can happen.
    if (now >= safeUntil) lose(new store.DatabaseUnavailable(new Error(`The slot at ${provider} was not renewed.`)));
    const renewed = (kept: boolean): void => {
      if (kept) safeUntil = now + LEASE - RENEW_EVERY;
      else lose(new ModelError('model_unavailable', `The slot at ${provider} was lost during the call.`));
    };
    store.renewSlot(db, id, now + LEASE).then(renewed, () => {});
  }, RENEW_EVERY);
}

/** Runs `call` in one of a provider's slots, which all workers share. The call is aborted if the slot is lost. */
export async function withSlot<T>(
  engine: Engine,
  { provider, limit, live, signal, check }: SlotRequest,
  call: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const { db, clock } = engine;
  const ticket: store.Ticket = { id: randomUUID(), provider, rank: live ? 0 : 1, since: clock.now() };
  const controller = new AbortController();
  const abort = (): void => controller.abort(signal?.reason);
  async function waitForSlot(): Promise<void> {
    signal?.throwIfAborted();
    for (;;) {
      check();
      if (await store.trySlot(db, ticket, limit, clock.now(), clock.now() + LEASE)) return;
      await sleep(POLL_MS, undefined, { signal: controller.signal });
    }
  }
  let renewal: NodeJS.Timeout | undefined;
  signal?.addEventListener('abort', abort);
  try {
    check();
    const longestLine = Math.ceil(engine.config.concurrency / (live ? 2 : 8));
    await inLine(engine, `${ticket.rank} ${provider}`, longestLine, waitForSlot);
    renewal = keepSlot(engine, ticket, (why) => controller.abort(why));
    return await call(controller.signal);
  } finally {
    clearInterval(renewal);
    signal?.removeEventListener('abort', abort);
    await store.freeSlot(db, ticket.id).catch(() => {});
  }
}
