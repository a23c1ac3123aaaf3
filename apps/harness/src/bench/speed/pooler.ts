import { median } from '../quantile.ts';
import { USUAL, WARM_UP } from './against-floor.ts';
import { populate } from './population.ts';
import { type Finding, figure } from './report.ts';
import { type Rig, withRig } from './rig.ts';
import { cpuOf, sideOf, takeTurns } from './sides.ts';

/** Starts Kith's processes again behind a PgBouncer in transaction mode, which has its default pool. */
async function withPooler<T>(rig: Rig, work: (pooled: Rig) => Promise<T>): Promise<T> {
  const { url, child } = await rig.postgres.startPooler({ size: 20, byTurns: false });
  try {
    await rig.kith.end('SIGKILL');
    const env = { DATABASE_URL: url, KITH_DATABASE_POOLER: 'true' };
    await Promise.all(rig.kith.members.map((member) => member.start(env)));
    return await work({ ...rig, processes: [...rig.processes, { role: 'PgBouncer', child }] });
  } finally {
    await rig.kith.end('SIGKILL');
    await child.end();
  }
}

async function compare(first: Rig, second: Rig): Promise<Finding[]> {
  const direct = sideOf('direct', first, first, await populate(first, USUAL));
  const pooled = sideOf('behind PgBouncer', second, second, await populate(second, USUAL));
  await takeTurns([direct, pooled], WARM_UP);
  const against = (of: 'rates' | 'times'): string => {
    const [behind, without] = [median(pooled[of]), median(direct[of])];
    return `${figure(behind)} against ${figure(without)}: ${figure(behind / without)} times`;
  };
  return [
    { measure: 'Turns a second behind PgBouncer, against direct', result: against('rates') },
    { measure: 'POST to webhook behind PgBouncer, unloaded, p50 ms', result: against('times') },
    ...[direct, pooled].map(cpuOf),
  ];
}

export function pooler(): Promise<Finding[]> {
  return withRig({}, (first) => withRig({}, (second) => withPooler(second, (pooled) => compare(first, pooled))));
}
