import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type DueStep, SECOND, type Service } from '@kith/contracts';
import type { Runtime } from './runtime.ts';
import { type Running, within } from './shutdown.ts';
import { startSweep } from './sweep.ts';

type RunStep = (
  step: DueStep,
  signal: AbortSignal,
  start: { due: Promise<void>; fresh: boolean },
) => Promise<DueStep[]>;

/** A job further ahead than this was timed by a clock that disagrees with ours. The sweep brings it back. */
const LONGEST_WAIT = 2 * SECOND;

/** Reply delays last seconds, so they can end on a beat this long. Turns then go on together, and share transactions. */
const BEAT = 100;
/** Between the beats of bubbles, which must not be late. */
const OFF_BEAT = 25;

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

  async function untilDue({ kind, lane, dueAt }: DueStep): Promise<void> {
    const at =
      kind === 'recall' && dueAt > clock.now() ? Math.ceil((dueAt - OFF_BEAT) / BEAT) * BEAT + OFF_BEAT : dueAt;
    while (at > clock.now()) await sleep(at - clock.now());
    runtime.metrics.step(kind, lane, (clock.now() - at) / SECOND);
  }

  async function handle(step: DueStep, fresh: boolean): Promise<void> {
    if (stopping || step.dueAt - clock.now() > LONGEST_WAIT) return;
    await runtime.pacer.admit(step.lane);
    if (stopping) return;
    try {
      const next = await run(step, deadline.signal, { due: untilDue(step), fresh });
      if (step.kind === 'send') handOn(next);
      else queues.add(next);
      finishedAt = clock.now();
      log.debug({ kind: step.kind, subject: step.subject, revision: step.revision }, 'A step has run');
    } catch (error) {
      log.debug(
        { kind: step.kind, subject: step.subject, error: (error as Error).message },
        'A step is left to the sweep',
      );
    }
  }

  function start(step: DueStep, fresh = false): Promise<void> {
    const handling = handle(step, fresh);
    underWay.add(handling);
    return handling.finally(() => underWay.delete(handling));
  }

  /**
   * A bubble's webhook starts here at once, with no trip through the queue. The sweep may then start it a second time,
   * which its lease makes harmless. Any other step would call its model twice.
   */
  function handOn(due: DueStep[]): void {
    for (const step of due) {
      if (step.kind === 'deliver' && !stopping && underWay.size < config.concurrency) start(step, true);
      else queues.add([step]);
    }
  }

  const workers = queues.work(
    service,
    { live: config.concurrency, background: Math.ceil(config.concurrency / 4) },
    start,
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
