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
import type { Backend, QueueLike, Tuning } from './backend.ts';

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
  readonly #queues = new Map<string, QueueLike>();

  #unconfirmed = 0;
  #complainedAt = 0;

  constructor(
    private readonly backend: Backend,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {
    for (const service of SERVICES) for (const lane of LANES) this.#open(nameOf(service, lane));
  }

  #open(name: string): void {
    const queue = this.backend.queue(name);
    queue.on('error', this.#complain);
    this.#queues.set(name, queue);
  }

  readonly #complain = (error: Error): void => {
    if (this.clock.now() - this.#complainedAt < 10 * SECOND) return;
    this.#complainedAt = this.clock.now();
    this.log.warn({ error: error.message || error.name }, 'The queue is failing. Work waits in the database');
  };

  /** Call it after the commit. It returns at once, whatever state the queue is in. */
  add(steps: DueStep[]): void {
    const now = this.clock.now();
    for (const step of steps) {
      if (step.dueAt - now > HORIZON || this.#unconfirmed >= MAX_UNCONFIRMED) continue;
      const delay = Math.max(0, step.dueAt - now - EARLY);
      this.#unconfirmed += 1;
      // On either backend, `addBulk` costs more for a few jobs than adding each.
      (this.#queues.get(nameOf(SERVICE_OF[step.kind], step.lane)) as QueueLike)
        .add(step.kind, step, {
          jobId: jobIdOf(step),
          delay,
          removeOnComplete: true,
          removeOnFail: true,
          stackTraceLimit: 0,
        })
        .catch(this.#complain)
        .finally(() => {
          this.#unconfirmed -= 1;
        });
    }
  }

  /** Each lane has slots of its own, so background work never holds up a live chat, and never starves either. */
  work(service: Service, slots: Record<Lane, number>, run: (step: DueStep) => Promise<void>): Workers {
    const workers = LANES.map((lane) => {
      const process = async ({ data }: { data: unknown }): Promise<void> => run(DueStep.parse(data));
      const worker = this.backend.worker(nameOf(service, lane), process, { ...TUNING, concurrency: slots[lane] });
      worker.on('error', this.#complain);
      return worker;
    });
    return { close: () => Promise.all(workers.map((worker) => worker.close())).then(() => {}) };
  }

  /** For a process that has the queues to itself: jobs that a killed run left active would else wait for their locks. */
  async clear(): Promise<void> {
    for (const queue of this.#queues.values()) await queue.obliterate({ force: true });
  }

  async close(): Promise<void> {
    this.#complainedAt = Infinity;
    this.backend.close();
    await Promise.allSettled([...this.#queues.values()].map((queue) => queue.close()));
  }
}
