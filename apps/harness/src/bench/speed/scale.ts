import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND, SERVICES } from '@kith/contracts';
import { median } from '../quantile.ts';
import { USUAL, WARM_UP } from './against-floor.ts';
import { forSeconds, Load } from './load.ts';
import { cpuDuring, totalOf } from './machine.ts';
import { HISTORY, populate } from './population.ts';
import { type Finding, figure, figures, progress } from './report.ts';
import { type Rig, withRig } from './rig.ts';

const CONCURRENCY = 32;

/** Turns a second with a 2 s model, counted over whole rounds of it once every slot is busy. */
function rateWithWorkers(count: number): Promise<number> {
  const roles = ['gateway', ...SERVICES, ...Array(count - 1).fill('response')];
  return withRig({ roles, env: { KITH_CONCURRENCY: String(CONCURRENCY) } }, async (rig) => {
    const load = new Load(rig, rig, await populate(rig, USUAL));
    await load.rate(1000);
    rig.outside.modelMs = 2 * SECOND;
    const ends: number[] = [];
    const round = count * CONCURRENCY;
    await load.keep(2 * round, forSeconds(24), () => ends.push(performance.now()));
    const rate = (8 * round * SECOND) / ((ends[10 * round] as number) - (ends[2 * round] as number));
    progress(`${count} response workers: ${figure(rate)} turns a second`);
    return rate;
  });
}

export async function workers(): Promise<Finding[]> {
  const [one, four] = [await rateWithWorkers(1), await rateWithWorkers(4)];
  return [
    {
      measure: `Four response workers against one, 2 s model, concurrency ${CONCURRENCY}`,
      result: `${figure(four)} against ${figure(one)} turns a second: ${figure(four / one)} times`,
      target: { reach: 'at least 3.6 times', met: four / one >= 3.6 },
    },
  ];
}

async function fleetOf(rig: Rig, personas: number): Promise<{ rig: Rig; load: Load; times: number[] }> {
  progress(`making ${figure(personas)} personas and ${figure(10 * personas)} messages`);
  const load = new Load(rig, rig, await populate(rig, { name: 'many', personas, chats: (10 * personas) / HISTORY }));
  await load.rate(WARM_UP);
  return { rig, load, times: [] };
}

const IDLE_SECONDS = 60;

export async function atRest(rig: Rig): Promise<{ cpu: number; redis: number }> {
  // What the turns left to tidy is no cost of idling.
  await rig.postgres.query('vacuum analyze');
  await sleep(20 * SECOND);
  const { outside: _, ...cpu } = await cpuDuring(rig, rig, () => sleep(IDLE_SECONDS * SECOND));
  progress(`idle CPU ms: ${figures(cpu)}`);
  const bytes = Number(/used_memory:(\d+)/.exec(String(await rig.redis.command('info', 'memory')))?.[1]);
  return { cpu: totalOf(cpu) / IDLE_SECONDS, redis: bytes / 1e6 };
}

/** Both sizes run side by side and take turns, so that a change in the machine's speed falls on both. */
export function size(): Promise<Finding[]> {
  const compared = (measure: string, small: number, large: number, most: number): Finding => ({
    measure: `100,000 personas against 10,000, ${measure}`,
    result: `${figure(large)} against ${figure(small)}: ${figure(large / small)} times`,
    target: { reach: `within ${most} times`, met: large / small <= most },
  });
  return withRig({}, (first) =>
    withRig({}, async (second) => {
      const [small, large] = [await fleetOf(first, 10_000), await fleetOf(second, 100_000)];
      for (let round = 0; round < 5; round++)
        for (const { load, times } of [small, large]) times.push(...(await load.unloaded(100)));
      const [few, many] = await Promise.all([atRest(small.rig), atRest(large.rig)]);
      return [
        compared('p50 ms of a turn', median(small.times), median(large.times), 1.3),
        compared('idle CPU ms a second', few.cpu, many.cpu, 1.3),
        compared('Redis MB', few.redis, many.redis, 1.1),
      ];
    }),
  );
}

export function onePersona(): Promise<Finding[]> {
  return withRig({}, async (rig) => {
    const sideOf = async (name: string, personas: number): Promise<{ load: Load; rates: number[] }> => ({
      load: new Load(rig, rig, await populate(rig, { name, personas, chats: 10_000 })),
      rates: [],
    });
    const [spread, one] = [await sideOf('spread', 10_000), await sideOf('one', 1)];
    await spread.load.rate(WARM_UP);
    for (let round = 1; round <= 3; round++) {
      for (const { load, rates } of [spread, one]) rates.push(await load.rate(2000));
      progress(`round ${round}`);
    }
    const share = median(one.rates) / median(spread.rates);
    return [
      {
        measure: 'One persona with 10,000 users against 10,000 personas',
        result: `${figure(median(one.rates))} against ${figure(median(spread.rates))} turns a second: ${figure(share)}`,
        target: { reach: 'at least 0.8', met: share >= 0.8 },
      },
    ];
  });
}
