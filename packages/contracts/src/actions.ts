import { z } from 'zod';
import { cleanJson } from './encoding.ts';
import { BoundedObject, filledText, HttpUrl, Id, Metadata, pageQuery, Timestamp, text } from './fields.ts';
import { LIMITS } from './limits.ts';
import { ToolServerId } from './tools.ts';

/** The actions that Kith runs itself. Each is off until it is put on a persona. */
export const BUILT_IN_ACTIONS = ['search_memory', 'set_reminder', 'hand_off', 'web_search'] as const;

export const ActionName = z
  .string()
  .regex(/^[A-Za-z][\w-]{0,63}$/, 'Must be a letter, then up to 63 letters, digits, underscores or dashes');

export const Approval = z.enum(['none', 'user', 'operator']).describe('Whose yes a call waits for.');
export type Approval = z.infer<typeof Approval>;

const settings = {
  description: filledText(LIMITS.hint).describe('Tells the model what it does, and when to use it.'),
  parameters: BoundedObject.transform(cleanJson).describe('A JSON Schema of its arguments, which are an object.'),
  url: HttpUrl,
  approval: Approval,
  expirySeconds: z.number().int().min(1).max(2_592_000).describe('How long a call waits for its decision.'),
  timeoutSeconds: z.number().int().min(1).max(60).describe('For each try.'),
  tool: z
    .strictObject({ server: ToolServerId, name: filledText(LIMITS.id) })
    .optional()
    .describe('The tool of an MCP server that it calls, in place of a URL.'),
  safeToRepeat: z
    .boolean()
    .optional()
    .describe("Only for a tool: a call that may have arrived is tried again. The default is the tool's own hint."),
};

export const ActionSettings = z
  .strictObject(settings)
  .partial()
  .describe(
    'Your own action needs `description` and `url`, or `tool`. A built-in one takes only `description`, or nothing.',
  );
export type ActionSettings = z.output<typeof ActionSettings>;

export const Action = z
  .object({
    name: z.string(),
    ...settings,
    parameters: Metadata,
    url: z.string().nullable().describe('Null for a built-in action or a tool.'),
  })
  .meta({ id: 'Action' });
export type Action = z.output<typeof Action>;

export const ActionWithSecret = Action.extend({
  secret: z.string().nullable().describe('Signs its calls. Null for a built-in action or a tool.'),
});
export type ActionWithSecret = z.output<typeof ActionWithSecret>;

export const CallOutcome = z.enum(['succeeded', 'failed', 'invalid', 'refused', 'denied', 'expired']);
export type CallOutcome = z.infer<typeof CallOutcome>;

export const CallStatus = z.enum(['waiting', 'running', ...CallOutcome.options]);
export type CallStatus = z.infer<typeof CallStatus>;

export const ActionCall = z
  .object({
    id: z.string().describe('Also its idempotency key.'),
    personaId: z.string(),
    userId: z.string().describe('In a room, the user whom it was made for. It is empty if there is none.'),
    conversationId: z.string(),
    roomId: z.string().optional().describe('Only in a room, where `conversationId` names no conversation.'),
    turnId: z.string(),
    name: z.string(),
    arguments: Metadata,
    approval: Approval,
    status: CallStatus,
    result: z.string().nullable().describe('What the action answered, as the model sees it.'),
    error: z.string().nullable(),
    attempts: z.number().int(),
    decidedBy: z.string().nullable().describe("A key's id, or `user` for a yes or no in the chat or with a token."),
    decidedAt: Timestamp.nullable(),
    expiresAt: Timestamp.nullable(),
    createdAt: Timestamp,
    endedAt: Timestamp.nullable(),
  })
  .meta({ id: 'ActionCall' });
export type ActionCall = z.output<typeof ActionCall>;

export const CallQuery = z.strictObject({
  status: CallStatus.optional(),
  approval: Approval.optional(),
  personaId: Id.optional(),
  conversationId: Id.optional(),
  roomId: Id.optional(),
  ...pageQuery,
});
export type CallQuery = z.output<typeof CallQuery>;

export const Decision = z.strictObject({
  approve: z.boolean(),
  reason: text(LIMITS.label).optional().describe('Why it is denied. The model sees it.'),
});
export type Decision = z.output<typeof Decision>;

/** The body that an action's URL gets. It is the same on every try. */
export const ActionRequest = z
  .object({
    id: z.string(),
    type: z.literal('action.call'),
    timestamp: Timestamp,
    data: ActionCall.pick({
      name: true,
      arguments: true,
      personaId: true,
      userId: true,
      conversationId: true,
      roomId: true,
      turnId: true,
    }).extend({ metadata: Metadata }),
  })
  .meta({ id: 'ActionRequest' });
export type ActionRequest = z.output<typeof ActionRequest>;
