import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND, SERVICES } from '@kith/contracts';
import { median } from '../quantile.ts';
import { USUAL, WARM_UP } from './against-floor.ts';
import { forSeconds, Load } from './load.ts';
import { cpuDuring, totalOf } from './machine.ts';
import { populate } from './population.ts';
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

const IDLE_SECONDS = 60;

interface Idle {
  cpu: number;
  redis: number;
}

async function idle(rig: Rig): Promise<Idle> {
  const { outside: _, ...cpu } = await cpuDuring(rig, rig, () => sleep(IDLE_SECONDS * SECOND));
  progress(`idle CPU ms: ${figures(cpu)}`);
  const bytes = Number(/used_memory:(\d+)/.exec(String(await rig.redis.command('info', 'memory')))?.[1]);
  return { cpu: totalOf(cpu) / IDLE_SECONDS, redis: bytes / 1e6 };
}

/** Measures two installations over the same idle minute. */
export async function atRest(first: Rig, second: Rig): Promise<[Idle, Idle]> {
  // What the turns left to tidy is no cost of idling.
  for (const chore of ['vacuum analyze', 'checkpoint'])
    await Promise.all([first, second].map(({ postgres }) => postgres.query(chore)));
  await sleep(20 * SECOND);
  return Promise.all([idle(first), idle(second)]);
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
