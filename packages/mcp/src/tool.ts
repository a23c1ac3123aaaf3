import { KithApiError, type KithClient } from '@kith/client';
import type { CallToolResult, McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';

interface Definition<Shape extends z.ZodRawShape> {
  description: string;
  input: Shape;
  /** `reads` changes nothing, `adds` undoes nothing, and `acts` may reach beyond Kith. */
  effect: 'reads' | 'adds' | 'acts';
  run(kith: KithClient, input: z.output<z.ZodObject<Shape>>, signal: AbortSignal): Promise<object>;
}

/** A tool's wait ends when its caller cancels, and on `stopping`. */
export type Tool = (server: McpServer, name: string, kith: KithClient, stopping?: AbortSignal) => void;

/** A refusal is a result, so that the calling model can read it and mend its call. */
async function resultOf(work: () => Promise<object>): Promise<CallToolResult> {
  try {
    const value = await work();
    return { content: [{ type: 'text', text: JSON.stringify(value) }], structuredContent: { ...value } };
  } catch (error) {
    if (!(error instanceof KithApiError)) throw error;
    return { isError: true, content: [{ type: 'text', text: `${error.code}: ${error.message}` }] };
  }
}

/** Inputs say only what a model needs to know. The gateway checks them, as it does any request. */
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

/** Reading never makes a conversation. */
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
