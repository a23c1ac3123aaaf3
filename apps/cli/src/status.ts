import type { Session } from './session.ts';
import { table } from './table.ts';

export async function status({ kith, print }: Session): Promise<void> {
  const fleet = await kith.request('get', '/v1/fleet');
  const models = Object.entries(fleet.models).filter(([, chain]) => chain.length > 0);
  const backlog = fleet.backlog.map(({ oldestSeconds, ...due }) => ({
    ...due,
    oldest: `${Math.round(oldestSeconds)} s`,
  }));
  const parts = [
    `Kith ${fleet.version} is ${fleet.paused ? 'paused' : 'running'}.`,
    `Personas: ${fleet.personas}. Open turns: ${fleet.openTurns}. Failed turns: ${fleet.failedTurns}.`,
    table(
      models.map(([purpose, chain]) => ({ purpose, models: chain.join(', ') })),
      'No model is set.',
    ),
    table(backlog, 'No step is waiting for a worker.'),
  ];
  print(fleet, parts.join('\n\n'));
}
