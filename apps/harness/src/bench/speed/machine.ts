// Reads Linux's accounts of the processes that the benchmark started.
import { readdirSync, readFileSync } from 'node:fs';
import type { Child } from '@kith/testkit';
import type { Rig, Subject } from './rig.ts';

function read(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return '';
  }
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** Of all its threads, and of its children: each Postgres connection is one. The kernel counts ended ones in 10 ms ticks. */
function cpuMs(pid: number | undefined): number {
  const ended = read(`${pid}/stat`).split(') ')[1]?.split(' ').slice(13, 15) ?? [];
  const threads = ended.length > 0 ? readdirSync(`/proc/${pid}/task`) : [];
  const children = read(`${pid}/task/${pid}/children`).split(' ').filter(Boolean);
  return sum([
    ...threads.map((thread) => Number(read(`${pid}/task/${thread}/schedstat`).split(' ')[0]) / 1e6),
    ...ended.map((ticks) => 10 * Number(ticks)),
    ...children.map((child) => cpuMs(Number(child))),
  ]);
}

/** The CPU milliseconds that each program spends while `work` runs. */
export async function cpuDuring(
  { postgres, redis }: Rig,
  { processes }: Subject,
  work: () => Promise<unknown>,
): Promise<Record<string, number>> {
  const programs = [...processes, { role: 'Postgres', child: postgres.child }, { role: 'Redis', child: redis.child }];
  const readAll = (): [string, number][] => {
    const { user, system } = process.cpuUsage();
    return [
      ...programs.map(({ role, child }): [string, number] => [role, cpuMs(child?.process.pid)]),
      ['outside', (user + system) / 1000],
    ];
  };
  const before = readAll();
  await work();
  return Object.fromEntries(readAll().map(([role, ms], at) => [role, ms - (before[at]?.[1] ?? 0)]));
}

export const totalOf = (cpu: Record<string, number>): number => sum(Object.values(cpu));

export function residentMb({ process: { pid } }: Child, when: 'now' | 'peak' = 'now'): number {
  const line = when === 'now' ? /VmRSS:\s*(\d+)/ : /VmHWM:\s*(\d+)/;
  return (Number(line.exec(read(`${pid}/status`))?.[1]) * 1024) / 1e6;
}
