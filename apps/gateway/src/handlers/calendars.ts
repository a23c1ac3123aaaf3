import type { Result, RouteName } from '@kith/contracts';
import * as engine from '@kith/engine';
import type { Runtime } from '@kith/runtime';
import type { Handlers } from '../handlers.ts';

export function calendarHandlers(
  kith: Runtime,
  wakeAfter: <T>(operation: Promise<Result<T>>) => Promise<T>,
): Pick<Handlers, Extract<RouteName, `${string}Calendar`>> {
  return {
    putPersonaCalendar: ({ id, body }) => wakeAfter(engine.putPersonaCalendar(kith, kith.outbound, id, body)),
    getPersonaCalendar: ({ id }) => engine.getPersonaCalendar(kith, id),
    refreshPersonaCalendar: ({ id }) => wakeAfter(engine.refreshPersonaCalendar(kith, id)),
    deletePersonaCalendar: ({ id }) => wakeAfter(engine.deletePersonaCalendar(kith, id)),
    putUserCalendar: ({ id, body }) => wakeAfter(engine.putUserCalendar(kith, kith.outbound, id, body)),
    getUserCalendar: ({ id }) => engine.getUserCalendar(kith, id),
    refreshUserCalendar: ({ id }) => wakeAfter(engine.refreshUserCalendar(kith, id)),
    deleteUserCalendar: ({ id }) => wakeAfter(engine.deleteUserCalendar(kith, id)),
  };
}
