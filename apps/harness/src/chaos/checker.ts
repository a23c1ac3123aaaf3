import { countsIn } from './counts.ts';
import type { Evidence } from './evidence.ts';
import * as calls from './rules/calls.ts';
import * as files from './rules/files.ts';
import * as messages from './rules/messages.ts';
import * as order from './rules/order.ts';
import * as replies from './rules/replies.ts';
import * as secrets from './rules/secrets.ts';
import * as triggers from './rules/triggers.ts';
import type { Stage } from './stage.ts';

/** Each broken promise, under the name of its rule. An empty object is a pass. */
export type Broken = Record<string, string[]>;

export const RULES: Record<string, (evidence: Evidence) => string[]> = {
  ...messages,
  ...replies,
  ...order,
  ...secrets,
  ...files,
  ...calls,
  ...triggers,
};

const withoutPasses = (results: [string, string[]][]): Broken =>
  Object.fromEntries(results.filter(([, faults]) => faults.length > 0));

export const check = (evidence: Evidence): Broken =>
  withoutPasses(Object.entries(RULES).map(([name, faultsIn]) => [name, faultsIn(evidence)]));

/** An edit has sleep read its message again within five minutes, so the events of a sleep may come after the run. */
function upTo(endedAt: number, evidence: Evidence): Evidence {
  const isInTime = ({ type, timestamp }: Evidence['log'][number]): boolean =>
    Date.parse(timestamp) <= endedAt || !/memory\.|schedule\./.test(type);
  const { log, delivered, batched } = evidence;
  return {
    ...evidence,
    log: log.filter(isInTime),
    delivered: delivered.filter(isInTime),
    batched: batched.filter(({ event }) => isInTime(event)),
  };
}

/** Checks one village after another. A kind of traffic or of fault that never happened fails the run too. */
export function checkAll(
  { journal, complaints }: Stage,
  struck: Record<string, number>,
  endedAt: number,
): { broken: Broken; counts: Record<string, number> } {
  const broken: Broken = {};
  const counts: Record<string, number> = {};
  for (const village of journal.villages()) {
    const evidence = upTo(endedAt, journal.read(village));
    for (const [name, faults] of Object.entries(check(evidence)))
      broken[name] = (broken[name] ?? []).concat(faults.map((fault) => `${village}: ${fault}`));
    for (const [kind, count] of Object.entries(countsIn(evidence))) counts[kind] = (counts[kind] ?? 0) + count;
  }
  for (const [name, count] of Object.entries(struck)) counts[`times ${name}`] = count;
  const neverHappened = Object.keys(counts).filter((kind) => counts[kind] === 0);
  return { broken: { ...broken, ...withoutPasses(Object.entries({ complaints, neverHappened })) }, counts };
}
