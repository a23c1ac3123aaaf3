import type { Clock, Config, Log, Random } from '@kith/contracts';
import type { Models } from '@kith/models';
import type { Database } from '@kith/store';

/** All that the steps use of the world. A service, the library and a test each bring their own. */
export interface Engine {
  db: Database;
  clock: Clock;
  random: Random;
  log: Log;
  models: Models;
  config: Pick<Config, 'budgets' | 'safety' | 'userMessagesPerMinute' | 'loopReplies'>;
}
