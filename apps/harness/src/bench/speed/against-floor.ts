import { median } from '../quantile.ts';
import { withFloor } from './floor.ts';
import { Load } from './load.ts';
import { cpuDuring, totalOf } from './machine.ts';
import { type Population, populate } from './population.ts';
import { type Finding, figure, figures, progress } from './report.ts';
import { type Subject, withRig } from './rig.ts';

export const USUAL: Population = { name: 'usual', personas: 1000, chats: 1000 };

/** Enough turns for V8 to have compiled what a turn runs. */
export const WARM_UP = 3000;
const ROUNDS = 3;
const TURNS = 3000;

interface Side {
  name: string;
  subject: Subject;
  load: Load;
  rates: number[];
  times: number[];
  cpu: Record<string, number>;
}

function findings(floor: Side, kith: Side): Finding[] {
  const share = median(kith.rates) / median(floor.rates);
  const slower = median(kith.times) / median(floor.times);
  const rates = ({ rates: all }: Side): string => `${figure(median(all))} (${all.map(figure).join(', ')})`;
  return [
    {
      measure: 'Turns a second',
      result: `${rates(kith)} against the floor's ${rates(floor)}: ${figure(share)}`,
      target: { reach: 'a third of the floor; the aim is 0.7', met: share >= 1 / 3 },
    },
    {
      measure: 'POST to webhook, unloaded, p50',
      result: `${figure(median(kith.times))} ms against ${figure(median(floor.times))} ms: ${figure(slower)} times`,
      target: { reach: 'at most 4 times', met: slower <= 4 },
    },
    ...[floor, kith].map(({ name, cpu }) => ({
      measure: `CPU ms a turn, ${name}`,
      result: `${figure(totalOf(cpu))} (${figures(cpu)})`,
    })),
  ];
}

/** The two take turns, so that a change in the machine's speed falls on both. */
export function againstFloor(): Promise<Finding[]> {
  return withRig({}, async (rig) => {
    const chats = await populate(rig, USUAL);
    return withFloor(rig, async (floor) => {
      const sideOf = (name: string, subject: Subject): Side => {
        return { name, subject, load: new Load(rig, subject, chats), rates: [], times: [], cpu: {} };
      };
      const sides = [sideOf('floor', floor), sideOf('Kith', rig)] as const;
      for (const { load } of sides) await load.rate(WARM_UP);
      for (let round = 1; round <= ROUNDS; round++) {
        for (const { name, subject, load, rates, times, cpu } of sides) {
          const spent = await cpuDuring(rig, subject, async () => rates.push(await load.rate(TURNS)));
          for (const [role, ms] of Object.entries(spent)) cpu[role] = (cpu[role] ?? 0) + ms / (ROUNDS * TURNS);
          times.push(...(await load.unloaded(100)));
          progress(`round ${round}, ${name}: ${figure(rates.at(-1) ?? 0)} turns a second`);
        }
      }
      return findings(...sides);
    });
  });
}
