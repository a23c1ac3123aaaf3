// A room has one state, made of the properties of all its personas' schemas. Nothing here stores anything.
import { setImmediate } from 'node:timers/promises';
import { invalidRequest, type Metadata } from '@kith/contracts';
import * as store from '@kith/store';
import { filtered, planChange } from './chat-state.ts';
import { digestOf } from './client-ids.ts';
import { propertiesOf, withDefaults } from './state-schema.ts';

/** Lists the schemas of these personas, in their order. */
export const schemasAmong = (known: Map<string, Metadata>, personaKeys: string[]): Metadata[] =>
  personaKeys.map((key) => known.get(key)).filter((schema) => schema !== undefined);

export async function schemasOf(sql: store.Sql, personaKeys: string[]): Promise<Metadata[]> {
  return schemasAmong(await store.stateSchemasOf(sql, personaKeys), personaKeys);
}

/** Gives each property's stored value, or else the first persona's default. It is null if no persona keeps a state. */
export function roomStateOf(schemas: Metadata[], stored: Metadata | null): Metadata | null {
  if (schemas.length === 0) return null;
  const all = new Map<string, unknown>();
  for (const schema of schemas)
    for (const [name, value] of Object.entries(withDefaults(schema, stored))) if (!all.has(name)) all.set(name, value);
  return Object.fromEntries(all);
}

/** Gives the stored values once the properties in `given` are as in `checked`, which lacks those that are reset. */
export function withChange(schemas: Metadata[], stored: Metadata | null, given: Metadata, checked: Metadata): Metadata {
  const names = new Set(schemas.flatMap(propertiesOf));
  return {
    ...filtered(stored ?? {}, (name) => names.has(name) && !Object.hasOwn(given, name)),
    ...filtered(checked, (name) => Object.hasOwn(given, name)),
  };
}

/** An operator's change of a room's state, checked against the schemas and the stored values that `basis` digests. */
export interface RoomStateChange {
  given: Metadata | null;
  basis: string;
  stored: Metadata;
}

/** Works out an operator's change, and refuses a value that does not fit every schema which has its property. */
export async function planRoomChange(
  schemas: Metadata[],
  stored: Metadata | null,
  given: Metadata | null,
): Promise<RoomStateChange> {
  const basis = digestOf([schemas, stored]);
  if (!given) return { given, basis, stored: {} };
  if (schemas.length === 0)
    throw invalidRequest([{ path: 'state', message: "None of the room's personas has a `state` schema" }]);
  const names = new Set(schemas.flatMap(propertiesOf));
  const unknown = Object.keys(given).filter((name) => !names.has(name));
  if (unknown.length > 0)
    throw invalidRequest(unknown.map((name) => ({ path: `state.${name}`, message: 'Unknown property' })));

  const checked: Metadata = {};
  for (const schema of new Map(schemas.map((each) => [digestOf([each]), each])).values()) {
    const own = filtered(given, (name) => propertiesOf(schema).includes(name));
    if (Object.keys(own).length === 0) continue;
    const { change, faults } = await planChange(schema, stored, own);
    if (faults) throw invalidRequest(faults);
    Object.assign(
      checked,
      filtered(change.stored, (name) => Object.hasOwn(own, name)),
    );
    // Other requests go ahead between the checks of a large cast.
    await setImmediate();
  }
  return { given, basis, stored: withChange(schemas, stored, given, checked) };
}
