import type { Caller, Parsed, RouteName } from '@kith/contracts';
import { mayCall } from './guard.ts';
import { POLICY } from './policy.ts';

/** Tells a key or a token what it may do, by the same check that its requests go through. */
export function describeCaller(caller: Caller): Parsed<'getCaller', 'response'> {
  return {
    role: caller.role,
    userId: caller.visibility.userId,
    personaIds: caller.visibility.personaIds ?? null,
    operations: (Object.keys(POLICY) as RouteName[]).filter((name) => mayCall(name, caller)),
  };
}
