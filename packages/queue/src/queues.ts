import {
  type Clock,
  DueStep,
  LANES,
  type Lane,
  type Log,
  MINUTE,
  SECOND,
  SERVICE_OF,
  SERVICES,
  type Service,
} from '@kith/contracts';
import type { Backend, Connection, QueueLike, Tuning, WorkerLike } from './backend.ts';
import type { RedisFault } from './redis-faults.ts';

/** Redis's timer is coarse, so a timed job fires this much early and its worker waits out the rest. */
const EARLY = 150;

/** A step that is due later than this gets no job yet. It waits in Postgres until the sweep finds it. */
const HORIZON = MINUTE;

/** Adding a job to a frozen Redis never resolves. Past this many unconfirmed jobs, steps are left to the sweep. */
const MAX_UNCONFIRMED = 5000;

/** These settings recover from a killed worker in about 10 s. BullMQ's defaults take a minute. */
const TUNING: Tuning = { lockDuration: 10 * SECOND, stalledInterval: 5 * SECOND, runRetryDelay: 500, drainDelay: 2 };

const nameOf = (service: Service, lane: Lane): string => `${service}-${lane}`;

export const jobIdOf = ({ kind, subject, revision }: DueStep): string => `${kind}.${subject}.${revision}`;

export interface Workers {
  /** Takes no more jobs, and resolves when the jobs in flight have ended. It may never resolve if Redis is away. */
  close(): Promise<void>;
}

/** Wakes workers when steps are due. Losing a job loses nothing: Postgres has the step, and the sweep finds it. */
export class Queues {
  /** This is the fault that the last `check` found, if it found one. */
  fault: RedisFault | undefined;
  /** This map is empty until the backend has its connection. */
  readonly #queues = new Map<string, QueueLike>();
  readonly #opened: Promise<void>;

  #unconfirmed = 0;
  #warnedAt = 0;

  constructor(
    private readonly backend: Backend,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {
    this.#opened = backend.connection.then((connection) => {
      for (const service of SERVICES) for (const lane of LANES) this.#open(connection, nameOf(service, lane));
    });
  }

  #open(connection: Connection, name: string): void {
    const queue = connection.queue(name);
    queue.on('error', this.#warn);
    this.#queues.set(name, queue);
  }

  readonly #warn = (error: Error): void => {
    if (this.clock.now() - this.#warnedAt < 10 * SECOND) return;
    this.#warnedAt = this.clock.now();
    this.log.warn({ error: error.message || error.name }, 'The queue is failing. Work waits in the database');
  };

  #queueOf({ kind, lane }: DueStep): QueueLike | undefined {
    return this.#queues.get(nameOf(SERVICE_OF[kind], lane));
  }

  /** Throws if the queue cannot take jobs. */
  async check(): Promise<void> {
    this.fault = await this.backend.check().then(
      () => undefined,
      (fault: RedisFault) => fault,
    );
    if (this.fault) throw this.fault;
  }

  /** Queues a job for each step. Call it after the commit. It returns at once, whatever state the queue is in. */
  add(steps: DueStep[]): void {
    const now = this.clock.now();
    for (const step of steps) {
      const queue = this.#queueOf(step);
      if (!queue || step.dueAt - now > HORIZON || this.#unconfirmed >= MAX_UNCONFIRMED) continue;
      const delay = Math.max(0, step.dueAt - now - EARLY);
      this.#unconfirmed += 1;
      // On either backend, `addBulk` costs more for a few jobs than adding each.
      queue
        .add(step.kind, step, {
          jobId: jobIdOf(step),
          timestamp: now,
          delay,
          removeOnComplete: true,
          removeOnFail: true,
          stackTraceLimit: 0,
        })
        .catch(this.#warn)
        .finally(() => {
          this.#unconfirmed -= 1;
        });
    }
  }

  /**
   * BullMQ wakes a timed job by the clock of the worker's machine. If that is behind Kith's clock, this wakes the jobs
   * of those steps that are due within `withinMs`.
   */
  wakeIfBehind(steps: DueStep[], withinMs: number): void {
    const now = this.clock.now();
    if (now - Date.now() < EARLY) return;
    for (const step of steps.filter(({ dueAt }) => dueAt < now + withinMs)) {
      // Promoting fails for a job that is no longer delayed, which is harmless.
      this.#queueOf(step)
        ?.getJob(jobIdOf(step))
        .then((job) => (job?.delay ? job.promote() : undefined))
        .catch(() => {});
    }
  }

  /** Runs a service's jobs. Each lane has its own slots, so background work neither delays a live chat nor starves. */
  work(service: Service, slots: Record<Lane, number>, run: (step: DueStep) => Promise<void>): Workers {
    const process = async ({ data }: { data: unknown }): Promise<void> => run(DueStep.parse(data));
    const workers: WorkerLike[] = [];
    let closed = false;
    this.backend.connection.then((connection) => {
      for (const lane of closed ? [] : LANES) {
        const worker = connection.worker(nameOf(service, lane), process, { ...TUNING, concurrency: slots[lane] });
        worker.on('error', this.#warn);
        workers.push(worker);
      }
    });
    return {
      async close() {
        closed = true;
        await Promise.all(workers.map((worker) => worker.close()));
      },
    };
  }

  /**
   * Deletes every job, so that jobs that a killed run left active need not wait for their locks. Only a process that
   * has the queues to itself may call it.
   */
  async clear(): Promise<void> {
    await this.#opened;
    for (const queue of this.#queues.values()) await queue.obliterate({ force: true });
  }

  async close(): Promise<void> {
    this.#warnedAt = Infinity;
    this.backend.close();
    await Promise.allSettled([...this.#queues.values()].map((queue) => queue.close()));
  }
}
