import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type DueStep, type Instant, SECOND, type Service, type StepKind } from '@kith/contracts';
import { DatabaseUnavailable } from '@kith/store';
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

/** The instants that are `offset` past a multiple of `every`, in milliseconds. */
interface Beat {
  every: number;
  offset: number;
}

/** The kinds of step that wait for a beat, so that they go on together and share transactions. */
const BEATS: Partial<Record<StepKind, Beat>> = {
  // Reply delays last seconds, so a beat is not noticed. It falls between those of bubbles, which must not be late.
  recall: { every: 100, offset: 25 },
};

/**
 * For a kind of step, the kind that follows it in the same worker at once, with no trip through the queue. The sweep may
 * then start that one a second time, so it must run under a lease. A step that calls a model would call it twice.
 */
const HANDS_ON_TO: Partial<Record<StepKind, StepKind>> = {
  // A bubble's webhook.
  send: 'deliver',
};

const nextBeat = (at: Instant, { every, offset }: Beat): Instant => Math.ceil((at - offset) / every) * every + offset;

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
    const beat = BEATS[kind];
    const at = beat && dueAt > clock.now() ? nextBeat(dueAt, beat) : dueAt;
    while (at > clock.now()) await sleep(at - clock.now());
    runtime.metrics.step(kind, lane, (clock.now() - at) / SECOND);
  }

  async function handle(step: DueStep, fresh: boolean): Promise<void> {
    if (stopping || step.dueAt - clock.now() > LONGEST_WAIT) return;
    await runtime.pacer.admit(step.lane);
    if (stopping) return;
    try {
      const next = await run(step, deadline.signal, { due: untilDue(step), fresh });
      handOn(next, HANDS_ON_TO[step.kind]);
      finishedAt = clock.now();
      log.debug({ kind: step.kind, subject: step.subject, revision: step.revision }, 'A step has run');
    } catch (error) {
      // The sweep logs an outage once for all steps.
      log[error instanceof DatabaseUnavailable || stopping ? 'debug' : 'error'](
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

  /** Starts the steps of the `direct` kind here while there are slots, and queues the rest. */
  function handOn(due: DueStep[], direct: StepKind | undefined): void {
    for (const step of due) {
      if (step.kind === direct && !stopping && underWay.size < config.concurrency) start(step, true);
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
