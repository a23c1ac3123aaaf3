import { setTimeout as sleep } from 'node:timers/promises';
import { type Job, type Queue, Worker, type WorkerOptions } from 'bullmq';

export type QueueLike = Pick<Queue, 'add' | 'close' | 'getJob' | 'obliterate'> & {
  on(event: 'error', listener: (error: Error) => void): unknown;
};
export type WorkerLike = Pick<Worker, 'close'> & { on(event: 'error', listener: (error: Error) => void): unknown };
export type Tuning = Omit<WorkerOptions, 'connection'>;

export interface Connection {
  queue(name: string): QueueLike;
  worker(name: string, process: (job: Job) => Promise<void>, tuning: Tuning): WorkerLike;
}

/** A backend is the only code that knows whether BullMQ runs on Redis or on Postgres. */
export interface Backend {
  /** Resolves once the server has said what kind it is, and has taken a write. A process may start before that. */
  connection: Promise<Connection>;
  /** Throws a `RedisFault` if the server cannot take jobs. */
  check(): Promise<void>;
  close(): void;
}

/** BullMQ's event stream is kept short, since nothing reads it. */
export const FEW_EVENTS = { streams: { events: { maxLen: 100 } } };

/**
 * This worker pauses when its server refuses to hand out a job. BullMQ's own asks again at once, which takes a whole
 * core.
 */
export const PausingWorker = class extends Worker {
  protected override moveToActive(token: string, name?: string): Promise<Job> {
    return super.moveToActive(token, name).catch((error: unknown) => sleep(500).then(() => Promise.reject(error)));
  }
} as typeof Worker;
