// A process keeps each persona's names and keywords ready, so that a line in a large room neither reads nor folds them.
import { type Member, memberOf } from '@kith/core';
import * as store from '@kith/store';
import type { LockedConversation } from '../conversation/lock.ts';
import type { Engine } from '../engine.ts';

/** A process keeps this many personas, and drops those that it has had longest. */
const KEPT = 2000;

const prepared = new WeakMap<Engine, Map<string, { version: number; member: Member }>>();

/** Gives a room's personas as the rules take them. Every change of a persona raises its version, so none is stale. */
export async function membersOf(
  { engine, tx }: Pick<LockedConversation, 'engine' | 'tx'>,
  { cast }: store.Room,
): Promise<Member[]> {
  const known = prepared.get(engine) ?? new Map<string, { version: number; member: Member }>();
  prepared.set(engine, known);
  // Other rooms may push these out while the query runs.
  const own = new Map(cast.map(({ key }) => [key, known.get(key)]));
  const stale = cast.filter(({ key, version }) => own.get(key)?.version !== version).map(({ key }) => key);
  for (const { key, id, version, displayName, inRooms } of stale.length > 0 ? await store.voicesOf(tx, stale) : []) {
    const entry = { version, member: memberOf(id, displayName, inRooms) };
    own.set(key, entry);
    known.set(key, entry);
  }
  for (const key of known.keys()) {
    if (known.size <= KEPT) break;
    known.delete(key);
  }
  return cast.flatMap(({ key }) => own.get(key)?.member ?? []);
}
