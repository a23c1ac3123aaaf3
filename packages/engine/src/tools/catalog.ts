// Lists a server's tools, and copies one into an action.
import {
  ActionSettings,
  found,
  invalidRequest,
  KithError,
  type Outbound,
  type Page,
  parseFields,
  SECOND,
  type Tool,
} from '@kith/contracts';
import * as store from '@kith/store';
import type { Tool as ServerTool } from '@modelcontextprotocol/client';
import { z } from 'zod';
import type { Engine } from '../engine.ts';
import { faultInSchema } from '../json-schema/schema.ts';
import { type PageQuery, readCursor, toPage } from '../paging.ts';
import { ToolFailure } from './failure.ts';
import { type Ask, MAX_ANSWER_BYTES, withSession } from './session.ts';

const LISTING_MS = 20 * SECOND;
const MOST_PAGES = 100;

/** Reads every page, since a server's cursor may not outlive its session. */
async function readAll(ask: Ask): Promise<ServerTool[]> {
  const tools = new Map<string, ServerTool>();
  let [cursor, size]: [string | undefined, number] = [undefined, 0];
  for (let pages = 0; pages < MOST_PAGES && size <= MAX_ANSWER_BYTES; pages += 1) {
    const params: { cursor?: string } = cursor ? { cursor } : {};
    const page = await ask(async (client, options) => {
      if (!client.getServerCapabilities()?.tools) return { tools: [], nextCursor: undefined };
      const answer = await client.request({ method: 'tools/list', params }, options);
      size += JSON.stringify(answer).length;
      return answer;
    });
    for (const tool of page.tools) tools.set(tool.name, tool);
    cursor = page.nextCursor;
    if (!cursor) return [...tools.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
  }
  throw new ToolFailure(`The list is too long: the limit is ${MOST_PAGES} pages and ${MAX_ANSWER_BYTES} bytes`);
}

async function toolsOf({ db }: Engine, outbound: Outbound, id: string): Promise<ServerTool[]> {
  const server = found(await store.findToolServer(db, id), 'tool_server', id);
  return withSession(outbound, server, LISTING_MS, readAll).catch((error: unknown) => {
    if (!(error instanceof ToolFailure)) throw error;
    throw new KithError('tool_server_failed', `The server ${id} did not list its tools. ${error.message}.`);
  });
}

function toTool({ name, title, description, inputSchema, annotations }: ServerTool): Tool {
  const readOnly = annotations?.readOnlyHint === true;
  return {
    name,
    description: description?.trim() || title || annotations?.title || name,
    parameters: inputSchema,
    readOnly,
    safeToRepeat: readOnly || annotations?.idempotentHint === true,
  };
}

export async function listTools(
  engine: Engine,
  outbound: Outbound,
  id: string,
  { cursor, limit }: PageQuery,
): Promise<Page<Tool>> {
  const after = readCursor(cursor, z.string());
  const tools = (await toolsOf(engine, outbound, id)).filter(({ name }) => after === undefined || name > after);
  return toPage(tools, limit, ({ name }) => name, toTool);
}

const refuse = (path: string, message: string): KithError => invalidRequest([{ path, message }]);

async function findTool(engine: Engine, outbound: Outbound, server: string, name: string): Promise<Tool> {
  const listed = (await toolsOf(engine, outbound, server)).find((each) => each.name === name);
  if (!listed) throw refuse('tool.name', `The server ${server} lists no such tool`);
  if (listed.execution?.taskSupport === 'required')
    throw refuse('tool.name', 'This tool runs only as an MCP task, which Kith does not support');
  return toTool(listed);
}

const COPIED = ['description', 'parameters', 'approval', 'safeToRepeat'] as const;

/**
 * Completes the settings of an action from its tool as the server lists it now. What the operator gave stands. The server
 * is not asked if the action has this tool already and nothing is left to copy.
 */
export async function copyTool(
  engine: Engine,
  outbound: Outbound,
  { server, name }: NonNullable<ActionSettings['tool']>,
  given: ActionSettings,
  before: store.ActionRow | undefined,
): Promise<ActionSettings> {
  if (given.url) throw refuse('url', 'Give a url or a tool, not both');
  const isKnown = before?.toolServerId === server && before.toolName === name;
  const isWhole = COPIED.every((field) => given[field] !== undefined);
  const tool: Partial<Tool> = isKnown && isWhole ? {} : await findTool(engine, outbound, server, name);
  const { description = tool.description, parameters = tool.parameters, safeToRepeat = tool.safeToRepeat } = given;
  const copy = parseFields(ActionSettings, { description, parameters });
  const unusable = (path: string, fault: string): KithError =>
    refuse(path, path in given ? fault : `The tool's own cannot be used, so give one here. ${fault}`);
  if (copy.errors) throw unusable(copy.errors[0]?.path ?? '', copy.errors[0]?.message ?? '');
  const fault = await faultInSchema(copy.value.parameters ?? {});
  if (fault) throw unusable('parameters', fault);
  // A user can steer the model, and a tool acts with the operator's key, so the user's own yes is not enough.
  return { approval: tool.readOnly ? 'none' : 'operator', ...given, ...copy.value, safeToRepeat };
}
