// One bot's life in one process: it stands by, runs while it holds the lease, and stands by again.
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { KithApiError, type KithClient } from '@kith/client';
import { type BotSettings, KithError, type Log, SECOND } from '@kith/contracts';
import { idsOf } from '../bot.ts';
import type { BotMonitor } from '../ops/monitor.ts';
import { type Platform, PlatformError } from '../platform.ts';
import { withRetries } from '../retries.ts';
import { runBot } from '../run-bot.ts';
import type { Balance } from './balance.ts';
import { checkSetup } from './checks.ts';
import type { Answer, Claim } from './claim.ts';
import { HeldLease } from './held-lease.ts';

export interface SharedBot {
  kith: KithClient;
  log: Log;
  /** It aborts when the process stops. */
  signal: AbortSignal;
  platform: Pick<Platform, 'name'>;
  settings: BotSettings;
  connect(): Promise<Platform>;
  claim: Claim;
  balance: Balance;
  monitor: BotMonitor;
  /** How often a bot that stands by asks for its lease. */
  pollMs: number;
}

interface Connected {
  platform: Platform;
  identity: Awaited<ReturnType<Platform['identify']>>;
}

/** Tries until an outage of Kith or of the platform ends. The bot counts as `starting` meanwhile. */
function outlast<T>(bot: SharedBot, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  return withRetries({ ...bot, signal }, () =>
    work().catch((error: unknown) => {
      bot.monitor.enter('starting');
      throw error;
    }),
  );
}

async function connect(bot: SharedBot, signal: AbortSignal): Promise<Connected> {
  const platform = await bot.connect();
  return { platform, identity: await outlast(bot, signal, () => platform.identify(signal)) };
}

/** A request that is under way at a stop gets a second, or it could take the lease or wait for it after its release. */
async function askForLease({ claim, signal }: SharedBot): Promise<Answer> {
  const cut = new AbortController();
  const cutSoon = (): void => void setTimeout(() => cut.abort(), SECOND).unref();
  signal.addEventListener('abort', cutSoon);
  const answer = await claim.ask(cut.signal).finally(() => signal.removeEventListener('abort', cutSoon));
  signal.throwIfAborted();
  return answer;
}

async function standBy(bot: SharedBot): Promise<Answer> {
  const { signal } = bot;
  for (let asked = 0; ; asked++) {
    const answer = await outlast(bot, signal, () => askForLease(bot));
    if (answer.held) return answer;
    if (asked === 0)
      bot.log.info({ ...idsOf(bot), holder: answer.holder }, 'Standing by, since another process has the bot');
    bot.monitor.enter('standby');
    // The chance spreads a process's bots out, so that it reports each one it has taken before it asks for the next.
    await sleep(bot.pollMs * (0.5 + Math.random() / 2), undefined, { signal });
  }
}

/** Runs the bot until its lease is lost, it is handed over or the process stops. The lease is renewed to the end. */
async function runWithLease(bot: SharedBot, granted: Answer, unused: Connected | undefined): Promise<void> {
  const { kith, log, settings, balance, monitor } = bot;
  const handingOver = new AbortController();
  const lease = new HeldLease(bot.claim, granted, (answer) => {
    if (!balance.handsOver(bot, answer, performance.now())) return;
    log.info(idsOf(bot), 'Handing a bot over to a process that has fewer');
    handingOver.abort();
  });
  const signal = AbortSignal.any([bot.signal, lease.signal, handingOver.signal]);
  setMaxListeners(0, signal);
  function reportLoss(): void {
    log.warn({ ...idsOf(bot), error: lease.signal.reason.message }, 'A bot lost its lease, and stands by');
    monitor.lostLease();
    monitor.enter('starting');
  }
  lease.signal.addEventListener('abort', reportLoss);
  balance.started(bot);
  try {
    const { platform, identity } = unused ?? (await connect(bot, signal));
    monitor.enter('disconnected');
    await runBot({ kith, log, settings, platform, identity, lease, meter: monitor, signal });
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    balance.stopped(bot);
    lease.signal.removeEventListener('abort', reportLoss);
    await lease.end();
  }
}

/** Shares a bot with other processes until `signal` aborts, or returns why this process cannot run it. */
export async function shareBot(bot: SharedBot): Promise<string | undefined> {
  const { kith, settings, claim, signal } = bot;
  try {
    await outlast(bot, signal, () => checkSetup(kith, settings, signal));
    // A process whose token is refused must not take the lease from one whose token works.
    let unused: Connected | undefined = await connect(bot, signal);
    for (; !signal.aborted; unused = undefined) {
      try {
        await runWithLease(bot, await standBy(bot), unused);
      } finally {
        await claim.release();
      }
    }
  } catch (error) {
    if (signal.aborted) return undefined;
    const known = error instanceof PlatformError || error instanceof KithApiError || error instanceof KithError;
    bot.log.error({ ...idsOf(bot), ...(known ? { error: error.message } : { err: error }) }, 'A bot has stopped');
    bot.monitor.enter('failed');
    return `${settings.personaId} on ${bot.platform.name}: ${(error as Error).message}`;
  }
  return undefined;
}
