import { z } from 'zod';
import { Availability } from './availability.ts';
import { Id, Metadata, MetadataInput, Timestamp, text } from './fields.ts';
import { Attachment, NewAttachment } from './files.ts';
import { LIMITS } from './limits.ts';

export const Author = z.enum(['user', 'persona', 'operator', 'system']);
export type Author = z.infer<typeof Author>;

export const NoticeKind = z.enum(['disclosure', 'crisis']);
export type NoticeKind = z.infer<typeof NoticeKind>;

export const Reaction = z
  .object({
    emoji: z.string(),
    author: Author.extract(['user', 'persona']),
    userId: z.string().optional(),
    personaId: z.string().optional(),
  })
  .meta({ id: 'Reaction' });
export type Reaction = z.infer<typeof Reaction>;

export const UnreadCount = z
  .number()
  .int()
  .describe(`The messages that the user has not read, counted up to ${LIMITS.unread}.`);

const replyTo = Id.optional().describe("The id of one of the conversation's messages.");

export const NewMessage = z
  .strictObject({
    personaId: Id,
    userId: Id,
    text: text(LIMITS.text).default(''),
    clientId: Id.optional().describe('Your id for this message. Posting it again gives the first answer again.'),
    userName: text(LIMITS.id).optional(),
    replyTo,
    attachments: z.array(NewAttachment).max(LIMITS.attachments).default([]),
    context: text(LIMITS.text).optional().describe('Your own text for the model, for the turn that answers this.'),
    metadata: MetadataInput.default({}),
  })
  .refine((message) => message.text.trim() !== '' || message.attachments.length > 0, {
    path: ['text'],
    error: 'Must not be empty unless there is an attachment',
  });
export type NewMessage = z.output<typeof NewMessage>;

export const Receipt = z
  .object({
    id: z.string(),
    conversationId: z.string(),
    turnId: z.string(),
    expectedAt: Timestamp.nullable().describe('When the persona is expected to answer; null when unknown.'),
    availability: Availability,
  })
  .meta({ id: 'Receipt' });
export type Receipt = z.infer<typeof Receipt>;

export const OperatorMessage = z
  .strictObject({
    author: z.enum(['operator', 'persona']),
    text: text(LIMITS.text).default('').describe('With attachments and no text, Kith writes one that names them.'),
    attachments: z.array(NewAttachment).max(LIMITS.attachments).default([]),
    replyTo,
    clientId: Id.optional(),
  })
  .refine((message) => message.text.trim() !== '' || message.attachments.length > 0, {
    path: ['text'],
    error: 'Must not be empty unless there is an attachment',
  });
export type OperatorMessage = z.output<typeof OperatorMessage>;

export const Message = z
  .object({
    id: z.string(),
    clientId: z.string().nullable(),
    author: Author,
    kind: NoticeKind.nullable().describe('Set on `system` messages.'),
    userId: z.string(),
    text: z.string(),
    attachments: z.array(Attachment),
    replyTo: z.string().nullable().describe('The id of the message that it replies to.'),
    reactions: z
      .array(Reaction)
      .describe(`The personas', a token's own, and the newest ${LIMITS.listedReactions} by users. Oldest first.`),
    reactionCounts: z
      .record(z.string(), z.number().int())
      .describe(`How many chose each emoji, for the ${LIMITS.listedReactions} most chosen.`),
    at: Timestamp,
    editedAt: Timestamp.nullable().describe('When its text was last changed.'),
    readAt: Timestamp.nullable(),
    status: z.enum(['received', 'read', 'settled', 'sent', 'undelivered']),
    turnId: z.string().nullable(),
    metadata: Metadata,
  })
  .meta({ id: 'Message' });
export type Message = z.infer<typeof Message>;
