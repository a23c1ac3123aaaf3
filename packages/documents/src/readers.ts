import { type Contents, DocumentError } from './document.ts';
import type { Job, Outcome } from './formats/index.ts';
import { type Budget, MAX_READERS } from './limits.ts';
import { Reader } from './reader.ts';

/** Returns a function that reads a file once a reader is free. Readers start when they are needed, and end when idle. */
export function createReaders<Read extends Outcome = Contents>(
  budget: Budget,
): (job: Job, signal?: AbortSignal) => Promise<Read> {
  let idle: Reader[] = [];
  const waiting = new Set<() => void>();
  let running = 0;

  async function enter(signal?: AbortSignal): Promise<void> {
    if (running < MAX_READERS) {
      running++;
      return;
    }
    await new Promise<void>((resolve, reject) => {
      function admit(): void {
        waiting.delete(admit);
        signal?.removeEventListener('abort', giveUp);
        resolve();
      }
      function giveUp(): void {
        waiting.delete(admit);
        reject(signal?.reason);
      }
      waiting.add(admit);
      signal?.addEventListener('abort', giveUp, { once: true });
    });
  }

  function leave(): void {
    const [admitNext] = waiting;
    if (admitNext) admitNext();
    else running--;
  }

  async function run(job: Job, signal?: AbortSignal): Promise<Outcome> {
    signal?.throwIfAborted();
    idle = idle.filter(({ ended }) => !ended);
    const reader = idle.pop() ?? new Reader(budget);
    const outcome = await reader.read(job, signal);
    idle.push(reader);
    return outcome;
  }

  return async (job, signal) => {
    await enter(signal);
    const outcome = await run(job, signal).finally(leave);
    if ('refusal' in outcome) throw new DocumentError(outcome.refusal.code, outcome.refusal.message);
    return outcome as Read;
  };
}
