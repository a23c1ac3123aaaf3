import { setTimeout as sleep } from 'node:timers/promises';
import { type Log, SECOND } from '@kith/contracts';
import type { Api } from 'grammy';
import type { Update } from 'grammy/types';
import { backoffMs } from '../backoff.ts';
import { type Arrival, type Intake, PlatformError } from '../platform.ts';
import { pause } from '../retries.ts';
import { grammySignal, rethrow } from './errors.ts';

export const POLL_SECONDS = 25;
/** Telegram gives at most this many updates, counted from the oldest that is not confirmed. */
const WINDOW = 100;
/** Telegram answers a poll at once while an update is unconfirmed, so such polls are this far apart. */
const SHORT_POLL_MS = 600;
const LONGEST_BACKOFF = 10 * SECOND;
const LAST_POLL_MS = 2 * SECOND;
const REPEATED_POLL_MS = 250;
const WANTED = ['message', 'edited_message', 'message_reaction', 'callback_query', 'my_chat_member'] as const;

interface Polling {
  api: Api;
  log: Log;
  intake: Intake;
  signal: AbortSignal;
  read(update: Update): Promise<Arrival[]>;
}

/** Polls until Telegram answers, and logs an outage once. */
async function fetchUpdates({ api, log, intake, signal }: Polling, offset: number, timeout: number): Promise<Update[]> {
  for (let failures = 0; ; failures++) {
    try {
      const query = { ...(offset ? { offset } : {}), timeout: failures ? 0 : timeout, allowed_updates: WANTED };
      const updates = await api.getUpdates(query, grammySignal(signal)).catch(rethrow);
      intake.connected(true);
      return updates;
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof PlatformError) || error.kind === 'unusable') throw error;
      intake.connected(false);
      if (failures === 0) log.warn({ error: error.message }, 'Polling Telegram failed, and is tried until it works');
      const backoff = backoffMs(failures, LONGEST_BACKOFF);
      await sleep(Math.max(backoff, (error.retryAfterSeconds ?? 0) * SECOND), undefined, { signal });
    }
  }
}

/**
 * Gives each update to the intake once, and confirms it when it and all before it are finished. An offset confirms every
 * update before it, so those after an unfinished one arrive again, and are skipped. grammY's own loop is not used, since
 * it confirms an update whose handler failed.
 */
export async function poll(polling: Polling): Promise<void> {
  const { api, intake, signal, read } = polling;
  const unfinished = new Map<number, Promise<unknown>>();
  let [newest, asked] = [0, 0];
  const nextOffset = (): number => unfinished.keys().next().value ?? (newest && newest + 1);
  try {
    // The first poll does not wait, so that the connection is known to work at once.
    for (let timeout = 0; !signal.aborted; timeout = POLL_SECONDS) {
      asked = nextOffset();
      const updates = await fetchUpdates(polling, asked, timeout);
      // An empty poll clears the offset. After a quiet week Telegram restarts its ids at random, and an old offset could
      // then confirm updates that were never seen.
      if (updates.length === 0) newest = 0;
      for (const update of updates.filter(({ update_id: id }) => id > newest)) {
        const taken = Promise.all((await read(update)).map((arrival) => intake.take(arrival)));
        newest = update.update_id;
        // The intake rejects only when the bot stops, and the update then stays with Telegram.
        const finished = taken.then(() => unfinished.delete(update.update_id));
        unfinished.set(newest, finished);
        finished.catch(() => {});
      }
      await pause(SHORT_POLL_MS, Promise.all(unfinished.values()));
      if (updates.length === WINDOW && updates[0]?.update_id === nextOffset()) intake.makeRoom();
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    intake.connected(false);
  }
  await pause(LAST_POLL_MS, Promise.allSettled(unfinished.values()));
  if (newest === 0) return;
  // Telegram holds a poll for 3 s if it repeats an offset, and only the request has to arrive. If it does not, the
  // finished updates come again, which is harmless.
  const patience = AbortSignal.timeout(nextOffset() === asked ? REPEATED_POLL_MS : LAST_POLL_MS);
  await api.getUpdates({ offset: nextOffset(), limit: 1, timeout: 0 }, grammySignal(patience)).catch(() => {});
}
