import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND, type WebhookChange } from '@kith/contracts';
import { median } from '../quantile.ts';
import { USUAL, WARM_UP } from './against-floor.ts';
import { Load } from './load.ts';
import { cpuDuring, totalOf } from './machine.ts';
import { populate } from './population.ts';
import { type Finding, figure, figures, progress } from './report.ts';
import { type Rig, withRig } from './rig.ts';
import { addPerTurn, ROUNDS, shownRates, TURNS } from './sides.ts';

const TARGET = 0.75;

/** One way to set the endpoint, and what was measured with it. `cpu` and `received` are for each turn. */
interface Side {
  name: string;
  endpoint: WebhookChange;
  rates: number[];
  cpu: Record<string, number>;
  received: Record<string, number>;
}

const sideOf = (name: string, endpoint: WebhookChange): Side => ({ name, endpoint, rates: [], cpu: {}, received: {} });

/** Gives turns a second. The clock runs until every event is delivered, since a caller waits only for its bubble. */
async function rateOf({ kith, endpointId }: Rig, load: Load, turns: number): Promise<number> {
  const started = performance.now();
  await load.rate(turns);
  while ((await kith.api.get<{ pendingDeliveries: number }>(`/v1/webhooks/${endpointId}`)).pendingDeliveries > 0)
    await sleep(20);
  return (turns / (performance.now() - started)) * SECOND;
}

function against(one: Side, { name, rates }: Side): Finding {
  const share = median(rates) / median(one.rates);
  return {
    measure: `Turns a second, ${name}`,
    result: `${shownRates(rates)} against ${shownRates(one.rates)} with one: ${figure(share)}`,
    target: { reach: `at least ${TARGET}`, met: share >= TARGET },
  };
}

function costOf({ name, cpu, received }: Side): Finding {
  return {
    measure: `A turn, ${name}`,
    result: `${figures(received)}; CPU ms ${figure(totalOf(cpu))} (${figures(cpu)})`,
  };
}

/** Compares an endpoint for all five events of a turn with one for `message.sent`. The sides take turns. */
export function events(): Promise<Finding[]> {
  return withRig({}, async (rig) => {
    const load = new Load(rig, rig, await populate(rig, USUAL));
    const one = sideOf('one event', { events: ['message.sent'], batched: false });
    const fives = [
      sideOf('five events', { events: null, batched: false }),
      sideOf('five events in batches', { events: null, batched: true }),
    ];
    const sides = [one, ...fives];
    const choose = ({ endpoint }: Side): Promise<unknown> =>
      rig.kith.api.patch(`/v1/webhooks/${rig.endpointId}`, endpoint);
    for (const side of sides) await choose(side).then(() => rateOf(rig, load, WARM_UP / sides.length));
    for (let round = 0; round < ROUNDS; round++) {
      // Each round starts with another side, since the tables grow and a later run is a little slower.
      for (const side of [...sides.slice(round), ...sides.slice(0, round)]) {
        await choose(side);
        const received = Object.assign(rig.outside.received, { requests: 0, events: 0 });
        addPerTurn(side.cpu, await cpuDuring(rig, rig, async () => side.rates.push(await rateOf(rig, load, TURNS))));
        addPerTurn(side.received, received);
        progress(`round ${round + 1}, ${side.name}: ${figure(side.rates.at(-1) ?? 0)} turns a second`);
      }
    }
    return [...fives.map((side) => against(one, side)), ...sides.map(costOf)];
  });
}
