import * as engine from '@kith/engine';
import type { Runtime } from '@kith/runtime';
import type { Handlers } from '../handlers.ts';

type ToolRoute = Extract<keyof Handlers, `${string}ToolServer${string}` | 'listTools'>;

export function toolHandlers(kith: Runtime): Pick<Handlers, ToolRoute> {
  return {
    listToolServers: ({ query }) => engine.listToolServers(kith, query),
    putToolServer: ({ id, query, body }) => engine.putToolServer(kith, kith.outbound, id, body, query),
    getToolServer: ({ id }) => engine.getToolServer(kith, id),
    deleteToolServer: ({ id }) => engine.deleteToolServer(kith, id),
    listTools: ({ id, query }) => engine.listTools(kith, kith.outbound, id, query),
  };
}
