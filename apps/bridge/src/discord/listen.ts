// Listens on as many shards as Discord asks for, and makes them one connection to the core.
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Intake } from '../platform.ts';
import { toPlatformError } from './failure.ts';
import { runShard, type ShardWork } from './shard.ts';

/** The wait before listening begins again, from what was kept, after a failure that was not foreseen. */
const RESTART_MS = 5000;

/** Gives each shard an intake of its own. The bot is connected when all are, and has heard as far as the last has. */
function splitIntake(intake: Intake, shards: number): Intake[] {
  const open = Array.from({ length: shards }, () => false);
  const heard = open.map(() => 0);
  return open.map((_, id) => ({
    take: (arrival) => intake.take(arrival),
    makeRoom: () => intake.makeRoom(),
    missed: () => intake.missed(),
    keep: (name, value) => intake.keep(name, value),
    kept: (name) => intake.kept(name),
    connected(isOpen) {
      open[id] = isOpen;
      intake.connected(open.every(Boolean));
    },
    heardUntil(at) {
      const before = Math.min(...heard);
      heard[id] = Math.max(heard[id] ?? 0, at);
      if (Math.min(...heard) > before) intake.heardUntil(Math.min(...heard));
    },
  }));
}

/** Runs the shards until one of them ends, and then ends the others. */
async function runShards(work: Omit<ShardWork, 'fail'>): Promise<void> {
  const ended = new AbortController();
  const signal = AbortSignal.any([work.reading.signal, ended.signal]);
  setMaxListeners(0, signal);
  const failures: unknown[] = [];
  const fail = (error: unknown): void => {
    if (!signal.aborted) failures.push(error);
    ended.abort();
  };
  const info = await work.gateway.describe(signal);
  const reading = { ...work.reading, signal };
  const shards = splitIntake(work.intake, info.shards).map((intake, id) =>
    runShard({ ...work, reading, intake, fail }, id, info).then(() => ended.abort(), fail),
  );
  await Promise.all(shards);
  if (failures.length > 0) throw failures[0];
}

export async function listen(work: Omit<ShardWork, 'fail'>): Promise<void> {
  const { signal } = work.reading;
  while (!signal.aborted) {
    try {
      await runShards(work);
    } catch (error) {
      if (signal.aborted) return;
      if (toPlatformError(error).kind === 'unusable') throw error;
      work.log.error({ error: (error as Error).name }, 'Listening to Discord failed, and begins again');
      await sleep(RESTART_MS, undefined, { signal }).catch(() => {});
    }
  }
}
