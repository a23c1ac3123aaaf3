import { median } from '../quantile.ts';
import { withFloor } from './floor.ts';
import { type Population, populate } from './population.ts';
import { type Finding, figure } from './report.ts';
import { withRig } from './rig.ts';
import { cpuOf, type Side, shownRates, sideOf, takeTurns } from './sides.ts';

export const USUAL: Population = { name: 'usual', personas: 1000, chats: 1000 };

/** Enough turns for V8 to have compiled what a turn runs. */
export const WARM_UP = 3000;

function findings(floor: Side, kith: Side): Finding[] {
  const share = median(kith.rates) / median(floor.rates);
  const slower = median(kith.times) / median(floor.times);
  return [
    {
      measure: 'Turns a second',
      result: `${shownRates(kith.rates)} against the floor's ${shownRates(floor.rates)}: ${figure(share)}`,
      target: { reach: 'half the floor; the aim is 0.7', met: share >= 0.5 },
    },
    {
      measure: 'POST to webhook, unloaded, p50',
      result: `${figure(median(kith.times))} ms against ${figure(median(floor.times))} ms: ${figure(slower)} times`,
      target: { reach: 'at most 4 times', met: slower <= 4 },
    },
    ...[floor, kith].map(cpuOf),
  ];
}

export function againstFloor(): Promise<Finding[]> {
  return withRig({}, async (rig) => {
    const chats = await populate(rig, USUAL);
    return withFloor(rig, async (floor) => {
      const sides = [sideOf('floor', rig, floor, chats), sideOf('Kith', rig, rig, chats)] as const;
      await takeTurns(sides, WARM_UP);
      return findings(...sides);
    });
  });
}
