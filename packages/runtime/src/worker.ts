import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type DueStep, SECOND, type Service } from '@kith/contracts';
import type { Runtime } from './runtime.ts';
import { type Running, within } from './shutdown.ts';
import { startSweep } from './sweep.ts';

type RunStep = (step: DueStep, signal: AbortSignal) => Promise<DueStep[]>;

/** A job further ahead than this was timed by a clock that disagrees with ours. The sweep brings it back. */
const LONGEST_WAIT = 2 * SECOND;

/** Binds a service's queues to its steps: wait until due, run, then wake whoever is next. */
export function startWorker(runtime: Runtime, service: Service, run: RunStep): Running {
  const { queues, clock, config, log } = runtime;
  const deadline = new AbortController();
  setMaxListeners(0, deadline.signal);
  const underWay = new Set<Promise<void>>();
  let stopping = false;
  let finishedAt = clock.now();
  // With every slot taken, it may only be waiting for a slow model.
  runtime.stuck.set(
    service,
    (forMs) =>
      clock.now() - finishedAt >
      forMs + (underWay.size >= config.concurrency ? 2 * config.modelTimeoutSeconds * SECOND : 0),
  );

  async function handle(step: DueStep): Promise<void> {
    if (stopping || step.dueAt - clock.now() > LONGEST_WAIT) return;
    while (step.dueAt > clock.now()) await sleep(step.dueAt - clock.now());
    runtime.metrics.step(step.kind, step.lane, (clock.now() - step.dueAt) / SECOND);
    try {
      queues.add(await run(step, deadline.signal));
      finishedAt = clock.now();
      log.debug({ kind: step.kind, subject: step.subject, revision: step.revision }, 'A step has run');
    } catch (error) {
      log.debug(
        { kind: step.kind, subject: step.subject, error: (error as Error).message },
        'A step is left to the sweep',
      );
    }
  }

  const workers = queues.work(
    service,
    { live: config.concurrency, background: Math.ceil(config.concurrency / 4) },
    (step) => {
      const handling = handle(step);
      underWay.add(handling);
      return handling.finally(() => underWay.delete(handling));
    },
  );
  const sweep = startSweep(runtime, service);

  return {
    async stop() {
      stopping = true;
      const closed = Promise.all([workers.close(), sweep.stop()]);
      closed.catch(() => {});
      if (!(await within(config.shutdownSeconds * SECOND, Promise.all(underWay)))) {
        log.warn({ service, steps: underWay.size }, 'Steps ran past the shutdown deadline, and are handed back');
        deadline.abort();
        await within(SECOND, Promise.all(underWay));
      }
      await within(SECOND, closed);
    },
  };
}
