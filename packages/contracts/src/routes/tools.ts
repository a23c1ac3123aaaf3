import { z } from 'zod';
import { pageOf, pageQuery } from '../fields.ts';
import { Tool, ToolServer, ToolServerSettings } from '../tools.ts';
import type { Route } from './route.ts';

const SERVER = '/v1/tool-servers/{id}';

export const toolRoutes = {
  listToolServers: {
    method: 'get',
    path: '/v1/tool-servers',
    summary: 'List the MCP servers that are attached, by id.',
    query: z.strictObject(pageQuery),
    status: 200,
    response: pageOf(ToolServer),
  },
  listTools: {
    method: 'get',
    path: `${SERVER}/tools`,
    summary: 'Ask a server for its tools, and list them by name.',
    query: z.strictObject(pageQuery),
    status: 200,
    response: pageOf(Tool),
  },
  putToolServer: {
    method: 'put',
    path: SERVER,
    summary: 'Attach an MCP server, or change its address or headers. Nothing is sent to it yet.',
    query: z.strictObject({ replace: z.stringbool().default(true).describe('If false, an id in use is refused.') }),
    body: ToolServerSettings,
    status: 200,
    response: ToolServer,
  },
  getToolServer: { method: 'get', path: SERVER, summary: 'Read a tool server.', status: 200, response: ToolServer },
  deleteToolServer: {
    method: 'delete',
    path: SERVER,
    summary: 'Detach a tool server. This is refused while an action uses it.',
    status: 204,
  },
} as const satisfies Record<string, Route>;
