// A persona's version lets a caller make sure that its change is based on what the persona is now.
import { isDeepStrictEqual } from 'node:util';
import { KithError } from '@kith/contracts';
import * as store from '@kith/store';
import type { LockedPersona } from './lock.ts';
import { toPersona } from './shown.ts';

/** Gives what a version stands for. How preparing goes is no part of it, so a failure or a retry refuses nobody's edit. */
function characterAndSettings(persona: store.WholePersona): object {
  const { version: _version, status: _status, failure: _failure, ...versioned } = toPersona(persona);
  return versioned;
}

/** Saves changes to a locked persona, and gives the result. Its version rises if its character or settings differ. */
export async function savePersona(
  locked: LockedPersona,
  changes: Partial<store.WholePersona>,
): Promise<store.WholePersona> {
  const before = locked.persona;
  const after = { ...before, ...changes };
  const isSame = isDeepStrictEqual(characterAndSettings(after), characterAndSettings(before));
  locked.persona = { ...after, version: before.version + (isSame ? 0 : 1) };
  await store.updatePersona(locked.tx, locked.persona);
  return locked.persona;
}

/** Refuses a change that is based on another version than the locked persona's. With no list, any version will do. */
export function checkVersion({ persona: { version } }: LockedPersona, expected: number[] | undefined): void {
  if (expected && !expected.includes(version))
    throw new KithError(
      'version_conflict',
      `The persona is at version ${version}, which If-Match does not name. Read it again, and make the change anew.`,
    );
}
