import type { KithClient } from '@kith/client';
import type { BotSettings, Config, Log } from '@kith/contracts';
import { type ListedBot, shareBots } from './leases/share-bots.ts';
import { Monitor } from './ops/monitor.ts';
import type { Connect } from './platform.ts';

export { Monitor };

interface Options {
  kith: KithClient;
  bots: Config['bridge'];
  log: Log;
  signal: AbortSignal;
  monitor?: Monitor;
}

/**
 * Runs this process's share of the configured bots until `signal` aborts. A bot that fails leaves the others running,
 * and this throws once all have failed.
 */
export function runBridge({ kith, bots, log, signal, monitor = new Monitor() }: Options): Promise<void> {
  /** An adapter is loaded only if it has a bot, since a platform's library takes a while to load. */
  function listed<Settings extends BotSettings>(
    name: string,
    list: Settings[],
    load: () => Promise<{ connect: Connect<Settings> }>,
  ): ListedBot[] {
    return list.map((settings) => ({
      platform: { name },
      settings,
      connect: async () => (await load()).connect(settings, log),
    }));
  }

  return shareBots({ kith, log, signal, monitor, leaseSeconds: bots.leaseSeconds }, [
    ...listed('discord', bots.discord, () => import('./discord/platform.ts')),
    ...listed('slack', bots.slack, () => import('./slack/platform.ts')),
    ...listed('telegram', bots.telegram, () => import('./telegram/platform.ts')),
  ]);
}
