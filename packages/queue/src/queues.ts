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

/** Work that is further off stays in Postgres alone. */
const HORIZON = MINUTE;

/** With Redis frozen, adding never answers. Past this many waiting jobs, the rest is left to the sweep. */
const MAX_UNCONFIRMED = 5000;

/** These recover from a killed worker in about 10 s. BullMQ's defaults take a minute. */
const TUNING: Tuning = { lockDuration: 10 * SECOND, stalledInterval: 5 * SECOND, runRetryDelay: 500, drainDelay: 2 };

const nameOf = (service: Service, lane: Lane): string => `${service}-${lane}`;

export const jobIdOf = ({ kind, subject, revision }: DueStep): string => `${kind}.${subject}.${revision}`;

export interface Workers {
  /** Takes no more jobs, and resolves when those under way have ended. It may never resolve if Redis is away. */
  close(): Promise<void>;
}

/** Wakes workers when steps are due. Losing a job loses nothing: Postgres has the step, and the sweep finds it. */
export class Queues {
  /** What the last `check` found wrong. */
  fault: RedisFault | undefined;
  /** Empty until the backend has its connection. */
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

  /** Call it after the commit. It returns at once, whatever state the queue is in. */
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
      // A job that is no longer waiting for its time refuses.
      this.#queueOf(step)
        ?.getJob(jobIdOf(step))
        .then((job) => (job?.delay ? job.promote() : undefined))
        .catch(() => {});
    }
  }

  /** Each lane has slots of its own, so background work never holds up a live chat, and never starves either. */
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

  /** For a process that has the queues to itself: jobs that a killed run left active would else wait for their locks. */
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
