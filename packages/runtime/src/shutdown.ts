import type { Log } from '@kith/contracts';

/** A service of a running process. */
export interface Running {
  /** Takes no new work and finishes what it has, within the shutdown deadline. */
  stop(): Promise<void>;
}

export function combine(...parts: Running[]): Running {
  return { stop: () => Promise.all(parts.map((part) => part.stop())).then(() => {}) };
}

/** Waits for `work`, but no longer than `ms`. Returns true if it ended in time, however it ended. */
export async function within(ms: number, work: Promise<unknown>): Promise<boolean> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<boolean>((resolve) => {
    timer = setTimeout(resolve, ms, false);
  });
  return Promise.race([Promise.allSettled([work]).then(() => true), late]).finally(() => clearTimeout(timer));
}

/** Resolves at the first SIGTERM or SIGINT. Later ones are ignored: npm passes on the one a terminal also sends. */
export function untilSignal(log: Log): Promise<void> {
  return new Promise<string>((resolve) => {
    for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => resolve(signal));
  }).then((signal) => log.info({ signal }, 'Stopping'));
}
