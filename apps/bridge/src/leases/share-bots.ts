import { randomBytes } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { hostname } from 'node:os';
import { KithError, SECOND } from '@kith/contracts';
import type { Monitor } from '../ops/monitor.ts';
import { Balance } from './balance.ts';
import { claimOf } from './claim.ts';
import { type SharedBot, shareBot } from './shared-bot.ts';

export type ListedBot = Pick<SharedBot, 'platform' | 'settings' | 'connect'>;

interface Process extends Pick<SharedBot, 'kith' | 'log' | 'signal'> {
  leaseSeconds: number;
  monitor: Monitor;
}

/** A process with many bots asks for each less often, to stay near ten requests a second. */
const POLL_MS_PER_BOT = 100;

/** Runs this process's share of the bots. A bot that fails leaves the others running, and this throws once all have. */
export async function shareBots(
  { kith, log, signal, leaseSeconds, monitor }: Process,
  bots: ListedBot[],
): Promise<void> {
  const ttlMs = leaseSeconds * SECOND;
  const balance = new Balance(ttlMs);
  // Containers may share a host name and a process id, also with their own earlier start.
  const holder = `${hostname().slice(0, 200)}:${process.pid}:${randomBytes(4).toString('hex')}`;
  const claimant = { kith, holder, ttlSeconds: leaseSeconds, load: () => balance.load };
  const pollMs = Math.min(ttlMs / 3, Math.max(SECOND, bots.length * POLL_MS_PER_BOT));
  setMaxListeners(0, signal);
  log.info({ holder, bots: bots.length }, 'Starting the bridge');
  const failures = await Promise.all(
    bots.map((bot) => {
      const claim = claimOf(claimant, bot.settings.personaId, bot.platform.name);
      return shareBot({
        ...bot,
        kith,
        log,
        signal,
        claim,
        balance,
        pollMs,
        monitor: monitor.addBot(bot.platform.name),
      });
    }),
  );
  if (failures.every(Boolean))
    throw new KithError('invalid_settings', `No bot can run:\n${failures.map((why) => `  - ${why}`).join('\n')}`);
}
