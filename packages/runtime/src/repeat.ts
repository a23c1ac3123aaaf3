import { setTimeout as sleep } from 'node:timers/promises';
import type { Log } from '@kith/contracts';
import { type Running, within } from './shutdown.ts';

/**
 * Runs a chore on a process timer, since a BullMQ scheduler would die with Redis's data. The chore returns the pause
 * before its next run. A spell of failures is logged once.
 */
export function repeat(name: string, log: Log, chore: () => Promise<number>): Running {
  const stopping = new AbortController();
  async function loop(): Promise<void> {
    for (let failing = false; !stopping.signal.aborted; ) {
      let pauseMs = 1000;
      try {
        pauseMs = await chore();
        if (failing) log.info({ chore: name }, 'A chore works again');
        failing = false;
      } catch (error) {
        const { message, cause } = error as Error & { cause?: Error };
        if (!failing && !stopping.signal.aborted)
          log.warn({ chore: name, error: message, cause: cause?.message }, 'A chore is failing');
        failing = true;
      }
      await sleep(pauseMs, undefined, { signal: stopping.signal }).catch(() => {});
    }
  }
  const ended = loop();
  return {
    async stop() {
      stopping.abort();
      await within(1000, ended);
    },
  };
}
