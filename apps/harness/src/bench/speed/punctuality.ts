import { setTimeout as sleep } from 'node:timers/promises';
import { iso, SECOND } from '@kith/contracts';
import { quantile } from '../quantile.ts';
import { USUAL, WARM_UP } from './against-floor.ts';
import { forSeconds, Load, type Timed } from './load.ts';
import type { Chat } from './outside.ts';
import { populate, sentence } from './population.ts';
import { type Finding, figure, progress } from './report.ts';
import { type Rig, withRig } from './rig.ts';

/** From when a bubble was due, by its turn's trace, until the receiver had it. */
async function latenessOf({ kith: { api } }: Rig, { turnId, travelMs }: Timed): Promise<number> {
  const { trace } = await api.get<{ trace: { name: string; data: { lateMs: number } }[] }>(`/v1/turns/${turnId}`);
  return travelMs + (trace.find(({ name }) => name === 'turn.bubble.sent')?.data.lateMs ?? Number.NaN);
}

export function lateness(): Promise<Finding[]> {
  return withRig({}, async (rig) => {
    const instant = new Load(rig, rig, await populate(rig, USUAL));
    const brisk = new Load(
      rig,
      rig,
      await populate(rig, { name: 'brisk', personas: 1000, chats: 4000, pace: 'brisk' }),
    );
    await instant.rate(WARM_UP);
    const half = Math.max(await instant.rate(2000), await instant.rate(2000)) / 2;
    progress(`brisk turns, ${figure(half)} a second`);
    await brisk.arriving(half, forSeconds(10));
    const late: number[] = [];
    for (const turn of await brisk.arriving(half, forSeconds(40))) late.push(await latenessOf(rig, turn));
    const [p50, p99] = [quantile(late, 0.5), quantile(late, 0.99)];
    return [
      {
        measure: 'Lateness of a timed bubble at the receiver',
        result: `p99 ${figure(p99)} ms, p50 ${figure(p50)} ms, of ${figure(late.length)} at ${figure(half)} turns a second`,
        target: { reach: 'p99 under 50 ms at half the peak', met: p99 < 50 },
      },
    ];
  });
}

const SLEEPERS = { name: 'sleeper', personas: 100, chats: 20_000, history: 10 };
const LIVE_PER_SECOND = 20;

/** Puts the personas offline until `morning`, and writes to each chat. Gives the promises of the replies. */
async function writeAtNight(rig: Rig, chats: Chat[], morning: number): Promise<Promise<unknown>[]> {
  for (const id of new Set(chats.map(({ personaId }) => personaId)))
    await rig.kith.api.put(`/v1/personas/${id}/availability`, { mode: 'offline', until: iso(morning) });
  const replies: Promise<unknown>[] = [];
  const left = [...chats];
  const caller = async (): Promise<void> => {
    for (let chat = left.pop(); chat; chat = left.pop())
      replies.push((await rig.outside.post(rig.url, chat, sentence())).reply);
  };
  await Promise.all(Array.from({ length: 32 }, caller));
  return replies;
}

export function morning(): Promise<Finding[]> {
  return withRig({}, async (rig) => {
    const live = new Load(rig, rig, await populate(rig, USUAL));
    const sleepers = await populate(rig, SLEEPERS);
    const rate = await live.rate(WARM_UP);
    const usual = await live.arriving(LIVE_PER_SECOND, forSeconds(30));
    // Accepting a message is under half of a turn's work, so the night is long enough.
    const dawn = Date.now() + (sleepers.length / rate / 2) * SECOND;
    const replies = await writeAtNight(rig, sleepers, dawn);
    if (Date.now() > dawn) throw new Error('The morning came before every message was written.');
    progress(`${figure(replies.length)} turns wait`);
    await sleep(dawn - Date.now());

    let answered = 0;
    for (const reply of replies) reply.then(() => ++answered % 5000 === 0 && progress(`${figure(answered)} answered`));
    const patient = forSeconds(1500);
    const during = await live.arriving(LIVE_PER_SECOND, () => answered < replies.length && patient());
    const seconds = (Date.now() - dawn) / SECOND;
    const p95 = (turns: Timed[]): number =>
      quantile(
        turns.map(({ ms }) => ms),
        0.95,
      );
    const slower = p95(during) / p95(usual);
    return [
      {
        measure: 'One morning',
        result: `${figure(answered)} of ${figure(replies.length)} answered in ${figure(seconds)} s; live p95 ${figure(p95(during))} ms against ${figure(p95(usual))} ms: ${figure(slower)} times`,
        target: {
          reach: 'all answered in 5 minutes, live p95 under twice its usual',
          met: answered === replies.length && seconds <= 300 && slower < 2,
        },
      },
    ];
  });
}
