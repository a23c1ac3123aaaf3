import { setMaxListeners } from 'node:events';
import { KithApiError, type KithClient } from '@kith/client';
import { type Config, KithError, type Log } from '@kith/contracts';
import { type Bot, idsOf, persist } from './bot.ts';
import { carryInbound, clientIdPrefix } from './inbound.ts';
import { carryOutbound, startingCursor } from './outbound.ts';
import { type Platform, PlatformError } from './platform.ts';
import { Telegram } from './telegram/platform.ts';

interface Options {
  kith: KithClient;
  bots: Config['bridge'];
  log: Log;
  signal: AbortSignal;
}

/** Runs until `signal` aborts, or gives why it cannot go on. What it has not confirmed or stored waits for its next start. */
async function runBot(
  { kith, log, signal }: Options,
  personaId: string,
  platform: Platform,
): Promise<string | undefined> {
  const failed = new AbortController();
  const bot: Bot = { kith, log, personaId, platform, signal: AbortSignal.any([signal, failed.signal]) };
  setMaxListeners(0, bot.signal);
  function fail(error: unknown): void {
    if (bot.signal.aborted) return;
    const known = error instanceof PlatformError || error instanceof KithApiError;
    log.error({ ...idsOf(bot), ...(known ? { error: error.message } : { err: error }) }, 'A bot has stopped');
    failed.abort(`${personaId} on ${platform.name}: ${(error as Error).message}`);
  }
  try {
    const name = await persist(bot, () => platform.identify(bot.signal));
    const [cursor, idPrefix] = await Promise.all([startingCursor(bot), clientIdPrefix(bot)]);
    log.info({ ...idsOf(bot), bot: name }, 'Ready');
    await Promise.all([carryInbound(bot, idPrefix, fail).catch(fail), carryOutbound(bot, cursor, fail)]);
  } catch (error) {
    fail(error);
  }
  return failed.signal.reason;
}

/** Makes personas contacts on chat platforms. A bot that fails leaves the others running, and it throws once none is left. */
export async function runBridge(options: Options): Promise<void> {
  const bots = options.bots.telegram.map(({ personaId, ...settings }) =>
    runBot(options, personaId, new Telegram(settings)),
  );
  const failures = await Promise.all(bots);
  if (failures.every(Boolean))
    throw new KithError('invalid_settings', `No bot can run:\n${failures.map((why) => `  - ${why}`).join('\n')}`);
}
