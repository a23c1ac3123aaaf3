import { type Instant, SECOND, SERVICE_OF, type Service, STEP_KINDS } from '@kith/contracts';
import { jobIdOf } from '@kith/queue';
import { dueSteps } from '@kith/store';
import { repeat } from './repeat.ts';
import type { Runtime } from './runtime.ts';
import type { Running } from './shutdown.ts';

const LOOK_AHEAD = 3 * SECOND;

/** A step that is still pending this long after it was offered may have lost its job, and is offered again. */
const OFFER_AGAIN_AFTER = 3 * SECOND;

/**
 * Starts the sweep, which finds a service's due steps in Postgres and queues a bounded number of them on each pass.
 * Adding a job that the queue already has does nothing.
 */
export function startSweep({ db, queues, clock, log, config }: Runtime, service: Service): Running {
  const kinds = STEP_KINDS.filter((kind) => SERVICE_OF[kind] === service);
  const cap = Math.max(100, 4 * config.concurrency);
  let offered = new Map<string, Instant>();

  return repeat(`${service} sweep`, log, async () => {
    const now = clock.now();
    const head = await dueSteps(db.hot, kinds, now + LOOK_AHEAD, cap);
    const before = offered;
    const toOffer = head.filter((step) => (before.get(jobIdOf(step)) ?? 0) <= now - OFFER_AGAIN_AFTER);
    offered = new Map(head.map((step) => [jobIdOf(step), before.get(jobIdOf(step)) ?? now]));
    for (const step of toOffer) offered.set(jobIdOf(step), now);
    queues.add(toOffer);
    queues.wakeIfBehind(head, 1.5 * SECOND);
    // The next pass comes sooner while a large backlog is draining.
    return head.length >= cap && toOffer.length > 0 ? SECOND / 4 : SECOND;
  });
}
