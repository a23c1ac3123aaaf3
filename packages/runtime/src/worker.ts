import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type DueStep, type Instant, SECOND, type Service, type StepKind } from '@kith/contracts';
import { DatabaseUnavailable } from '@kith/store';
import type { Runtime } from './runtime.ts';
import { type Running, within } from './shutdown.ts';
import { startSweep } from './sweep.ts';

/**
 * Runs one step and returns the steps that follow it. The runner may claim the step at once, but must wait for `due`
 * before it runs it.
 */
type RunStep = (step: DueStep, signal: AbortSignal, due: Promise<void>) => Promise<DueStep[]>;

/**
 * A job that arrives earlier than this was timed by a clock that disagrees with ours. The worker drops it, and the
 * sweep queues its step again.
 */
const LONGEST_WAIT = 2 * SECOND;

/** A beat falls `offset` milliseconds after each multiple of `every`. */
interface Beat {
  every: number;
  offset: number;
}

/** Steps of these kinds wait for the next beat, so that many start together and share transactions. */
const BEATS: Partial<Record<StepKind, Beat>> = {
  // Reply delays last seconds, so nobody notices the wait. The offset avoids the beats of bubbles, which must not be late.
  recall: { every: 200, offset: 25 },
};

const nextBeat = (at: Instant, { every, offset }: Beat): Instant => Math.ceil((at - offset) / every) * every + offset;

/**
 * Maps a kind of step to the kind that follows it in the same worker, with no trip through the queue. The sweep may
 * start that second step again, so it must run under a lease. A step that calls a model would call it twice.
 */
const SKIPS_QUEUE_AFTER: Partial<Record<StepKind, StepKind>> = {
  // A bubble's webhook is delivered as soon as the bubble is sent.
  send: 'deliver',
};

/**
 * Starts the worker of one service. It takes a step from the queue, waits until the step is due, runs it, and queues
 * the steps that follow. A step that is dropped or fails stays pending in Postgres, where the sweep finds it.
 */
export function startWorker(runtime: Runtime, service: Service, run: RunStep): Running {
  const { queues, clock, config, log } = runtime;
  const inFlight = new Set<Promise<void>>();
  const shutdownDeadline = new AbortController();
  setMaxListeners(0, shutdownDeadline.signal);
  let stopping = false;
  let lastFinishedAt = clock.now();

  runtime.stuck.set(service, isStuck);
  const slots = { live: config.concurrency, background: Math.ceil(config.concurrency / 4) };
  const workers = queues.work(service, slots, (step) => track(handle(step)));
  const sweep = startSweep(runtime, service);
  return { stop };

  /** Takes one step from its arrival to its end. */
  async function handle(step: DueStep): Promise<void> {
    if (stopping || step.dueAt - clock.now() > LONGEST_WAIT) return;
    await runtime.pacer.run(step.lane, () => attempt(step));
  }

  /** Runs a step. A failure is logged and not thrown, since the sweep retries it. */
  async function attempt(step: DueStep): Promise<void> {
    if (stopping) return;
    try {
      const next = await run(step, shutdownDeadline.signal, untilDue(step));
      dispatch(next, step);
      lastFinishedAt = clock.now();
      log.debug({ kind: step.kind, subject: step.subject, revision: step.revision }, 'A step has run');
    } catch (error) {
      // The sweep logs a database outage once for all steps.
      log[error instanceof DatabaseUnavailable || stopping ? 'debug' : 'error'](
        { kind: step.kind, subject: step.subject, error: (error as Error).message },
        'A step is left to the sweep',
      );
    }
  }

  /** Resolves when a step is due, and records how late it starts. An overdue step waits for no beat. */
  async function untilDue({ kind, lane, dueAt }: DueStep): Promise<void> {
    const beat = BEATS[kind];
    const at = beat && dueAt > clock.now() ? nextBeat(dueAt, beat) : dueAt;
    while (at > clock.now()) await sleep(at - clock.now());
    runtime.metrics.step(kind, lane, (clock.now() - at) / SECOND);
  }

  /** Queues the steps that follow a finished one. A step that may skip the queue starts here if a slot is free. */
  function dispatch(next: DueStep[], finished: DueStep): void {
    for (const step of next) {
      const skipsQueue = step.kind === SKIPS_QUEUE_AFTER[finished.kind];
      if (skipsQueue && !stopping && inFlight.size < config.concurrency) track(handle(step));
      else queues.add([step]);
    }
  }

  /** Counts a step as in flight until it ends, so that it takes a slot and `stop` waits for it. */
  function track(handling: Promise<void>): Promise<void> {
    inFlight.add(handling);
    return handling.finally(() => inFlight.delete(handling));
  }

  /** Says whether no step has finished for `forMs`. A full worker gets longer, since its model may just be slow. */
  function isStuck(forMs: number): boolean {
    const grace = inFlight.size >= config.concurrency ? 2 * config.modelTimeoutSeconds * SECOND : 0;
    return clock.now() - lastFinishedAt > forMs + grace;
  }

  /** Takes no more steps, and waits for the steps in flight. Any that outlast the shutdown deadline are aborted. */
  async function stop(): Promise<void> {
    stopping = true;
    const closed = Promise.all([workers.close(), sweep.stop()]);
    closed.catch(() => {});
    if (!(await within(config.shutdownSeconds * SECOND, Promise.all(inFlight)))) {
      log.warn({ service, steps: inFlight.size }, 'Steps ran past the shutdown deadline, and are handed back');
      shutdownDeadline.abort();
      await within(SECOND, Promise.all(inFlight));
    }
    await within(SECOND, closed);
  }
}
