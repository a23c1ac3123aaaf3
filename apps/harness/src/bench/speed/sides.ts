import { median } from '../quantile.ts';
import { Load } from './load.ts';
import { cpuDuring, totalOf } from './machine.ts';
import type { Chat } from './outside.ts';
import { type Finding, figure, figures, progress } from './report.ts';
import type { Rig, Subject } from './rig.ts';

export const ROUNDS = 3;
export const TURNS = 3000;

/** Adds one round's totals to the means for a turn over all rounds. */
export function addPerTurn(sums: Record<string, number>, more: Record<string, number>): void {
  for (const [name, total] of Object.entries(more)) sums[name] = (sums[name] ?? 0) + total / (ROUNDS * TURNS);
}

/** Shows the median of the rounds' rates, and then each. */
export const shownRates = (rates: number[]): string => `${figure(median(rates))} (${rates.map(figure).join(', ')})`;

/** One of the things that are compared, with what was measured of it. `cpu` is for each turn. */
export interface Side {
  name: string;
  rig: Rig;
  subject: Subject;
  load: Load;
  rates: number[];
  times: number[];
  cpu: Record<string, number>;
}

export function sideOf(name: string, rig: Rig, subject: Subject, chats: Chat[]): Side {
  return { name, rig, subject, load: new Load(rig, subject, chats), rates: [], times: [], cpu: {} };
}

/** Measures each side's rate, unloaded times and CPU. They take turns, so that a change in the machine's speed falls on all. */
export async function takeTurns(sides: readonly Side[], warmUp: number): Promise<void> {
  for (const { load } of sides) await load.rate(warmUp);
  for (let round = 1; round <= ROUNDS; round++) {
    for (const { name, rig, subject, load, rates, times, cpu } of sides) {
      addPerTurn(cpu, await cpuDuring(rig, subject, async () => rates.push(await load.rate(TURNS))));
      times.push(...(await load.unloaded(100)));
      progress(`round ${round}, ${name}: ${figure(rates.at(-1) ?? 0)} turns a second`);
    }
  }
}

export function cpuOf({ name, cpu }: Side): Finding {
  return { measure: `CPU ms a turn, ${name}`, result: `${figure(totalOf(cpu))} (${figures(cpu)})` };
}
