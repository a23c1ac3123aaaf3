import type { Result } from '@kith/contracts';
import * as engine from '@kith/engine';
import type { Runtime } from '@kith/runtime';
import type { Handlers } from '../handlers.ts';

type Name = `${'create' | 'get' | 'change' | 'delete'}Trigger` | 'listTriggers' | 'listTriggerOccurrences';

export function triggerHandlers(
  kith: Runtime,
  wakeAfter: <T>(operation: Promise<Result<T>>) => Promise<T>,
): Pick<Handlers, Name> {
  return {
    createTrigger: ({ body }) => wakeAfter(engine.createTrigger(kith, body)),
    listTriggers: ({ query }) => engine.listTriggers(kith, query),
    getTrigger: ({ id }) => engine.getTrigger(kith, id),
    changeTrigger: ({ id, body }) => wakeAfter(engine.changeTrigger(kith, id, body)),
    deleteTrigger: ({ caller, id }) => wakeAfter(engine.deleteTrigger(kith, id, caller.keyId)),
    listTriggerOccurrences: ({ id, query }) => engine.listTriggerOccurrences(kith, id, query),
  };
}
