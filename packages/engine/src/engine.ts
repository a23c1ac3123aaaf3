import type { Clock, Config, Log, Meter, Random, SpecialDateProvider } from '@kith/contracts';
import type { Models } from '@kith/models';
import type { Database } from '@kith/store';

/** All that the steps use of the world. A service, the library and a test each bring their own. */
export interface Engine {
  db: Database;
  clock: Clock;
  random: Random;
  log: Log;
  models: Models;
  config: Pick<
    Config,
    | 'budgets'
    | 'sampling'
    | 'safety'
    | 'userMessagesPerMinute'
    | 'loopReplies'
    | 'openersPerDay'
    | 'concurrency'
    | 'promptTokens'
    | 'promptMemories'
  >;
  metrics?: Meter;
  /** Public holidays, if left out. */
  specialDates?: SpecialDateProvider | undefined;
  /** Is told of each step, under the names that traces use. */
  debug?: ((event: { name: string; data: Record<string, unknown> }) => unknown) | undefined;
}

/** A hook that throws, rejects or changes what it is given breaks nothing. */
export function observe({ debug }: Engine, name: string, data: object): void {
  if (debug) new Promise((resolve) => resolve(debug({ name, data: structuredClone({ ...data }) }))).catch(() => {});
}
