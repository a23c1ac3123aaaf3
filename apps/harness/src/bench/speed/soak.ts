import { SECOND } from '@kith/contracts';
import { median } from '../quantile.ts';
import { forSeconds, Load } from './load.ts';
import { cpuDuring, residentMb } from './machine.ts';
import { populate } from './population.ts';
import { type Finding, figure, figures, progress } from './report.ts';
import { type Rig, withRig } from './rig.ts';

const MINUTES = 10;

/** An operator's calls, on tables that have grown from nothing under the running processes. */
async function operatorMs({ kith: { api }, endpointId }: Rig): Promise<Record<string, number>> {
  const deliveries = `/v1/webhooks/${endpointId}/deliveries`;
  const calls: Record<string, () => Promise<unknown>> = {
    fleet: () => api.get('/v1/fleet'),
    turns: () => api.get('/v1/turns'),
    'failed turns': () => api.get('/v1/turns?state=failed'),
    conversations: () => api.get('/v1/conversations'),
    events: () => api.get('/v1/events'),
    deliveries: () => api.get(deliveries),
    usage: () => api.get('/v1/usage'),
    'export a user': () => api.get('/v1/users/soak-1/export'),
    'erase a user': () => api.delete('/v1/users/soak-1'),
    'delete a persona': () => api.delete('/v1/personas/soak-2'),
  };
  const times: Record<string, number> = {};
  for (const [name, call] of Object.entries(calls)) {
    const started = performance.now();
    await call();
    times[name] = performance.now() - started;
  }
  return times;
}

/** Full load for ten minutes. A process is flat if the last three minutes are within a tenth of minutes three to five. */
export function soak(): Promise<Finding[]> {
  return withRig({}, async (rig) => {
    const load = new Load(rig, rig, await populate(rig, { name: 'soak', personas: 1000, chats: 10_000 }));
    const watched = rig.processes.map(({ role, child }) => ({ role, child, sizes: [] as number[] }));
    const rates: number[] = [];
    const costs: Record<string, number>[] = [];
    const sampler = setInterval(() => {
      for (const { child, sizes } of watched) sizes.push(residentMb(child));
    }, SECOND);
    for (let minute = 1; minute <= MINUTES; minute++) {
      let turns = 0;
      const cpu = await cpuDuring(rig, rig, () => load.keep(100, forSeconds(60), () => turns++));
      costs.push(Object.fromEntries(Object.entries(cpu).map(([role, ms]) => [role, ms / turns])));
      rates.push(turns / 60);
      const now = Object.fromEntries(watched.map(({ role, sizes }) => [role, sizes.at(-1) ?? 0]));
      progress(`minute ${minute}: ${figure(turns / 60)} turns a second; MB: ${figures(now)}`);
    }
    clearInterval(sampler);
    // The first minute is slow while V8 compiles, which would flatter the end.
    const kept = median(rates.slice(-3)) / median(rates.slice(1, 4));
    return [
      {
        measure: 'Soak, turns a second by minute',
        result: `${rates.map(figure).join(', ')}: ${figure(kept)} at the end against the start`,
        target: { reach: 'at least 0.95', met: kept >= 0.95 },
      },
      { measure: 'Soak, CPU ms a turn in the third minute', result: figures(costs[2] ?? {}) },
      { measure: 'Soak, CPU ms a turn in the ninth minute', result: figures(costs[8] ?? {}) },
      { measure: "Soak, ms of an operator's calls afterwards", result: figures(await operatorMs(rig)) },
      ...watched.map(({ role, sizes }) => {
        const [early, late, most] = [median(sizes.slice(120, 300)), median(sizes.slice(-180)), Math.max(...sizes)];
        return {
          measure: `Soak, ${role}`,
          result: `${figure(early)} MB, then ${figure(late)} MB, at most ${figure(most)} MB`,
          target: { reach: 'under 250 MB and flat', met: most < 250 && late <= 1.1 * early },
        };
      }),
    ];
  });
}
