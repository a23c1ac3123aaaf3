import { z } from 'zod';
import { Id, Timestamp, text } from './fields.ts';
import { LIMITS } from './limits.ts';

export const Role = z.enum(['admin', 'chat', 'read']);
export type Role = z.infer<typeof Role>;

const settings = {
  name: text(LIMITS.id),
  role: Role,
  personaIds: z
    .array(Id)
    .min(1)
    .max(LIMITS.page)
    .nullable()
    .describe("If set, the key sees only these personas' data."),
  requestsPerMinute: z.number().int().min(1).max(1e9).nullable().describe('Across all gateways.'),
};

export const NewKey = z.strictObject({
  name: settings.name.default(''),
  role: settings.role,
  personaIds: settings.personaIds.default(null),
  requestsPerMinute: settings.requestsPerMinute.default(null),
});
export type NewKey = z.output<typeof NewKey>;

export const Key = z
  .object({
    id: z.string(),
    ...settings,
    hint: z.string().describe('Its last four characters.'),
    createdAt: Timestamp,
    revokedAt: Timestamp.nullable(),
  })
  .meta({ id: 'Key' });
export type Key = z.output<typeof Key>;

export const TOKEN_PREFIX = 'kithtoken_';

export const NewToken = z
  .strictObject({
    userId: Id,
    conversationId: Id.optional().describe('If set, the token reaches only this conversation, and no room.'),
    roomId: Id.optional().describe('If set, the token reaches only this room, and only while its user is admitted.'),
    ttlSeconds: z.number().int().min(1).max(86_400).default(900),
  })
  .refine(({ conversationId, roomId }) => conversationId === undefined || roomId === undefined, {
    path: ['roomId'],
    message: 'Give `conversationId` or `roomId`, not both',
  });
export type NewToken = z.output<typeof NewToken>;

/** What a caller may see. A field that is left out restricts nothing. */
export interface Visibility {
  personaIds?: string[] | undefined;
  userId?: string | undefined;
  conversationId?: string | undefined;
  /** The id of one room. No direct chat is within it. */
  roomId?: string | undefined;
}

/** Who is calling: a key, or with the role `user` a browser's token. */
export interface Caller {
  keyId: string;
  role: Role | 'user';
  visibility: Visibility;
  /** Set if this request is over its rate limit. */
  retryAfterSeconds?: number;
}

export const AuditEntry = z
  .object({
    at: Timestamp,
    keyId: z.string().describe('`root` for KITH_API_KEY. In an action call it may be `persona`, `user` or `kith`.'),
    action: z
      .string()
      .describe("The operation's id, `editMessage`, or a step of an action call, such as `action.requested`."),
    subject: z.string().nullable(),
    name: z.string().nullable().describe('Of the action or the cursor that the entry is about.'),
    userId: z.string().nullable(),
    fields: z.array(z.string()).describe('The names of the fields that were sent. Their values are not kept.'),
  })
  .meta({ id: 'AuditEntry' });
export type AuditEntry = z.output<typeof AuditEntry>;
