// A conversation's `state`: how it is read, and what a change would make of it. Nothing here stores anything.
import { isDeepStrictEqual } from 'node:util';
import { type Reply, type Scene, stateChangesIn } from '@kith/brain';
import { cleanJson, type FieldError, type Metadata } from '@kith/contracts';
import type { StateChange } from '@kith/core';
import { digestOf } from './client-ids.ts';
import { type Check, inWords, propertiesOf, withCheck, withDefaults } from './state-schema.ts';

export const filtered = (values: Metadata, keeps: (name: string, value: unknown) => boolean): Metadata =>
  Object.fromEntries(Object.entries(values).filter(([name, value]) => keeps(name, value)));

/** Keeps the stored values that fit the schema, which may have changed since they were stored. */
function fitting(schema: Metadata, stored: Metadata | null, check: Check): Metadata {
  const names = propertiesOf(schema);
  const known = filtered(stored ?? {}, (name) => names.includes(name));
  const faults = check(known);
  if (faults.length === 0) return known;
  const rest = filtered(known, (name) => !faults.some(({ property }) => property === name));
  if (check(rest).length === 0) return rest;
  // A rule on several properties together is broken, so each value stays if it fits beside those before it.
  const kept: Metadata = {};
  for (const [name, value] of Object.entries(rest))
    if (check({ ...kept, [name]: value }).length === 0) kept[name] = value;
  return kept;
}

/** Gives a conversation's state with its schema, or undefined if the persona keeps none. */
export async function stateOf(
  { state: schema }: { state: Metadata | null },
  stored: Metadata | null,
): Promise<Scene['state']> {
  if (!schema) return undefined;
  const values = stored && (await withCheck(schema, (check) => fitting(schema, stored, check)));
  return { schema, current: withDefaults(schema, values ?? null) };
}

export const basisOf = (schema: Metadata | null, stored: Metadata | null): string => digestOf([schema, stored]);

export type Planned = { change: StateChange; faults?: undefined } | { change?: undefined; faults: FieldError[] };

const refused = (message: string): Planned => ({ faults: [{ path: 'state', message }] });

/** Sets the given values over the kept ones. A null resets its property, unless the schema takes null as its value. */
function merged(kept: Metadata, given: Metadata, check: Check): Metadata {
  const all = { ...kept, ...given };
  const faults = check(all);
  return filtered(all, (name, value) => value !== null || !faults.some(({ property }) => property === name));
}

/** Works out a change of the state, or what is wrong with it. `given` has the properties to set, or is null to reset all. */
export async function planChange(
  schema: Metadata | null,
  stored: Metadata | null,
  given: Metadata | null,
): Promise<Planned> {
  const basis = basisOf(schema, stored);
  if (!schema)
    return given
      ? refused('The persona has no `state` schema')
      : { change: { given, basis, previous: {}, stored: {} } };

  const names = propertiesOf(schema);
  const unknown = Object.keys(given ?? {}).filter((name) => !names.includes(name));
  if (unknown.length > 0)
    return { faults: unknown.map((name) => ({ path: `state.${name}`, message: 'Unknown property' })) };

  // The stored values have a time limit of their own, so that one which is slow to check can still be replaced.
  const kept = (stored && (await withCheck(schema, (check) => fitting(schema, stored, check)))) ?? {};
  const planned = await withCheck(schema, (check): Planned => {
    const values = given ? merged(kept, cleanJson(given), check) : {};
    const faults = check(values);
    return faults.length > 0
      ? { faults }
      : { change: { given, basis, previous: withDefaults(schema, kept), stored: values } };
  });
  return planned ?? refused("Takes too long to check against the persona's schema");
}

type Answer = Pick<Reply, 'state'> | undefined;

/**
 * Works out the change that a model's answer makes, or why it is dropped. A value that the model only repeats is no part
 * of the change, so it cannot undo what an operator has set meanwhile.
 */
export async function planReplyChange(
  state: Scene['state'],
  stored: Metadata | null,
  answer: Answer,
): Promise<{ change?: StateChange; fault?: string }> {
  if (!state) return {};
  const written = stateChangesIn(answer?.state, state.schema);
  if (!written) return { fault: 'state: Is neither a list of changes nor an object' };
  const given = filtered(written, (name, value) => !isDeepStrictEqual(value, state.current[name]));
  if (Object.keys(given).length === 0) return {};
  const { change, faults } = await planChange(state.schema, stored, given);
  return change ? { change } : { fault: inWords(faults).slice(0, 1000).toWellFormed() };
}

/** Gives the whole state after a model's answer if that changes it, or else why its change is dropped, if it has one. */
export async function stateAfter(state: Scene['state'], answer: Answer): Promise<{ state?: Metadata; fault?: string }> {
  const { change, ...dropped } = await planReplyChange(state, state?.current ?? null, answer);
  return state && change ? { state: withDefaults(state.schema, change.stored) } : dropped;
}
