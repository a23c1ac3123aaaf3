import { KithApiError, type KithClient } from '@kith/client';
import type { CallToolResult, McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';

interface Definition<Shape extends z.ZodRawShape> {
  description: string;
  input: Shape;
  /** A tool that `reads` changes nothing, one that `adds` only adds data, and one that `acts` may affect the world. */
  effect: 'reads' | 'adds' | 'acts';
  run(kith: KithClient, input: z.output<z.ZodObject<Shape>>, signal: AbortSignal): Promise<object>;
}

/** Registers a tool on a server. The tool stops waiting when its caller cancels or `stopping` aborts. */
export type Tool = (server: McpServer, name: string, kith: KithClient, stopping?: AbortSignal) => void;

/** Returns an API error as a tool result, so that the calling model can read it and correct its call. */
async function resultOf(work: () => Promise<object>): Promise<CallToolResult> {
  try {
    const value = await work();
    return { content: [{ type: 'text', text: JSON.stringify(value) }], structuredContent: { ...value } };
  } catch (error) {
    if (!(error instanceof KithApiError)) throw error;
    return { isError: true, content: [{ type: 'text', text: `${error.code}: ${error.message}` }] };
  }
}

/** Defines a tool. Its input schema says only what a model needs to know, since the gateway checks every request. */
export function tool<Shape extends z.ZodRawShape>({ description, input, effect, run }: Definition<Shape>): Tool {
  const inputSchema: z.ZodObject = z.strictObject(input);
  const annotations = {
    readOnlyHint: effect === 'reads',
    destructiveHint: effect === 'acts',
    openWorldHint: effect === 'acts',
  };
  return (server, name, kith, stopping) =>
    server.registerTool(name, { description, inputSchema, annotations }, (given, { mcpReq }) =>
      resultOf(() =>
        run(
          kith,
          given as z.output<z.ZodObject<Shape>>,
          stopping ? AbortSignal.any([mcpReq.signal, stopping]) : mcpReq.signal,
        ),
      ),
    );
}

export const personaId = z.string().min(1).describe("The persona's id.");
export const userId = z
  .string()
  .min(1)
  .describe('Your id for the user. Each has a conversation and a memory of their own.');
export const paging = {
  limit: z.number().int().min(1).max(100).default(20),
  cursor: z.string().optional().describe('The `nextCursor` of the page before.'),
};

/** Finds the id of an existing conversation. It never creates one, since tools that only read use it. */
export async function conversationOf(kith: KithClient, query: { personaId: string; userId: string }): Promise<string> {
  const [conversation] = (await kith.request('get', '/v1/conversations', { query })).data;
  if (conversation) return conversation.id;
  await kith.request('get', '/v1/personas/{id}', { id: query.personaId });
  throw new KithApiError({
    status: 404,
    code: 'conversation_not_found',
    detail: 'This user has not talked to the persona.',
  });
}
