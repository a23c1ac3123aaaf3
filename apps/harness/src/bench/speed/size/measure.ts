import { median } from '../../quantile.ts';
import { WARM_UP } from '../against-floor.ts';
import { Load } from '../load.ts';
import { type Finding, figure, progress } from '../report.ts';
import { type Rig, withRig } from '../rig.ts';
import { atRest } from '../scale.ts';
import { buildFleet } from './fleet.ts';
import { landmarksOf, type Times, timeLists } from './lists.ts';
import { timePages } from './pages.ts';

const MOST_MS = 300;

/** Set BENCH_PERSONAS to try another size. The smaller fleet must have a chat for each of 100 turns at once. */
function personas(): number {
  const count = Number(process.env.BENCH_PERSONAS ?? 1_000_000);
  if (count >= 10_000 && count <= 2_000_000 && count % 10 === 0) return count;
  throw new Error('BENCH_PERSONAS must be a multiple of 10 from 10,000 to 2,000,000.');
}

/** Prints the slowest ten, and any more that miss the target. */
function slowestOf(what: string, times: Times): Finding {
  const sorted = [...times].sort(([, a], [, b]) => b - a);
  const slow = sorted.filter(([, ms]) => ms >= MOST_MS).length;
  for (const [name, ms] of sorted.slice(0, Math.max(10, slow))) progress(`${figure(ms).padStart(6)} ms  ${name}`);
  const [name, ms] = sorted[0] as [string, number];
  return {
    measure: `The slowest of ${times.size} ${what}`,
    result: `${figure(ms)} ms, for ${name}; the median is ${figure(median([...times.values()]))} ms, and ${slow} miss the target`,
    target: { reach: `under ${MOST_MS} ms`, met: slow === 0 },
  };
}

async function listsAndPages({ kith: { api } }: Rig, count: number): Promise<Finding[]> {
  const landmarks = await landmarksOf(api);
  const lists = slowestOf('requests for lists and counts', await timeLists(api, landmarks, count));
  const { pages, opening } = await timePages(api.url, landmarks);
  return [
    lists,
    slowestOf('console pages', pages),
    { measure: 'Opening the console with an empty cache', result: `${figure(opening)} ms` },
  ];
}

/** Both sizes run side by side and take turns, so that a change in the machine's speed falls on both. */
export function size(): Promise<Finding[]> {
  const count = personas();
  const compared = (measure: string, small: number, large: number, most: number): Finding => ({
    measure: `${figure(count)} personas and past turns against a tenth, ${measure}`,
    result: `${figure(large)} against ${figure(small)}: ${figure(large / small)} times`,
    target: { reach: `within ${most} times`, met: large / small <= most },
  });
  const sideOf = async (rig: Rig, its: number): Promise<{ load: Load; times: number[] }> => ({
    load: new Load(rig, rig, await buildFleet(rig, its)),
    times: [],
  });
  return withRig({}, (first) =>
    withRig({}, async (second) => {
      const [small, large] = [await sideOf(first, count / 10), await sideOf(second, count)];
      for (const { load } of [small, large]) await load.rate(WARM_UP);
      for (let round = 0; round < 5; round++)
        for (const { load, times } of [small, large]) times.push(...(await load.unloaded(100)));
      const [few, many] = await atRest(first, second);
      return [
        compared('p50 ms of a turn', median(small.times), median(large.times), 1.3),
        compared('idle CPU ms a second', few.cpu, many.cpu, 1.3),
        compared('Redis MB', few.redis, many.redis, 1.1),
        // These come last, so that both sides have done the same work before they idle.
        ...(await listsAndPages(second, count)),
      ];
    }),
  );
}
