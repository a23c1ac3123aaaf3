import { z } from 'zod';
import { GroupName } from './character.ts';
import { HttpUrl, Metadata, Timestamp } from './fields.ts';

const MOST_HEADERS = 20;
const SET_BY_KITH =
  /^(host|connection|keep-alive|upgrade|expect|te|transfer-encoding|accept(-encoding)?|last-event-id|(content|mcp)-.*)$/i;

export const ToolServerId = GroupName;

const SecretHeaders = z
  .record(
    z.string(),
    z
      .string()
      .max(8000, 'Too long: the limit is 8000 characters')
      .regex(/^[\x20-\x7e]+$/, 'Must be printable ASCII'),
  )
  .superRefine((headers, context) => {
    const names = Object.keys(headers);
    const refuse = (message: string, ...path: string[]): void => context.addIssue({ code: 'custom', message, path });
    if (names.length > MOST_HEADERS) return refuse(`Too many: the limit is ${MOST_HEADERS} headers`);
    if (!names.every((name) => /^[\w-]{1,100}$/.test(name)))
      return refuse('A name must be up to 100 letters, digits, underscores or dashes');
    if (new Set(names.map((name) => name.toLowerCase())).size < names.length) refuse('A name is given twice');
    for (const name of names) if (SET_BY_KITH.test(name)) refuse('Kith sets this header itself', name);
  });

export const ToolServerSettings = z.strictObject({
  url: HttpUrl.describe("The MCP server's streamable HTTP endpoint."),
  headers: SecretHeaders.optional().describe(
    'Sent with each request, and never shown again. If left out, the stored ones stay.',
  ),
});
export type ToolServerSettings = z.output<typeof ToolServerSettings>;

export const ToolServer = z
  .object({
    id: z.string(),
    url: z.string().describe('The values of its query are shown as `***`.'),
    headerNames: z.array(z.string()),
    actions: z.number().int().describe('How many actions use it.'),
    createdAt: Timestamp,
  })
  .meta({ id: 'ToolServer' });
export type ToolServer = z.output<typeof ToolServer>;

export const Tool = z
  .object({
    name: z.string(),
    description: z.string(),
    parameters: Metadata,
    readOnly: z.boolean().describe('The server says that it changes nothing.'),
    safeToRepeat: z.boolean().describe('The server says that it is read-only or idempotent.'),
  })
  .meta({ id: 'Tool', description: "A tool in its server's own words, which Kith cannot verify." });
export type Tool = z.output<typeof Tool>;
