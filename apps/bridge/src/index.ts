import { setMaxListeners } from 'node:events';
import { KithApiError, type KithClient } from '@kith/client';
import { type Config, KithError, type Log } from '@kith/contracts';
import { type Bot, idsOf, withRetries } from './bot.ts';
import { clientIdPrefix, runInbound } from './inbound.ts';
import { runOutbound, startingCursor } from './outbound.ts';
import { type Platform, PlatformError } from './platform.ts';
import { Telegram } from './telegram/platform.ts';

interface Options {
  kith: KithClient;
  bots: Config['bridge'];
  log: Log;
  signal: AbortSignal;
}

/**
 * Runs one bot until `signal` aborts, or returns why it cannot go on. Whatever it has not confirmed or stored is picked
 * up at its next start.
 */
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
    const name = await withRetries(bot, () => platform.identify(bot.signal));
    const [cursor, idPrefix] = await Promise.all([startingCursor(bot), clientIdPrefix(bot)]);
    log.info({ ...idsOf(bot), bot: name }, 'Ready');
    await Promise.all([runInbound(bot, idPrefix, fail).catch(fail), runOutbound(bot, cursor, fail)]);
  } catch (error) {
    fail(error);
  }
  return failed.signal.reason;
}

/** Runs every configured bot. A bot that fails leaves the others running, and this throws once all have failed. */
export async function runBridge(options: Options): Promise<void> {
  const bots = options.bots.telegram.map(({ personaId, ...settings }) =>
    runBot(options, personaId, new Telegram(settings)),
  );
  const failures = await Promise.all(bots);
  if (failures.every(Boolean))
    throw new KithError('invalid_settings', `No bot can run:\n${failures.map((why) => `  - ${why}`).join('\n')}`);
}
