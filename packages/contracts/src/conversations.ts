import { z } from 'zod';
import { Availability } from './availability.ts';
import { GroupName } from './character.ts';
import { BoundedObject, Id, Metadata, MetadataInput, Timestamp, text } from './fields.ts';
import { LIMITS } from './limits.ts';
import { Message, UnreadCount } from './messages.ts';
import { Pace } from './personas.ts';

const settings = {
  userName: text(LIMITS.id).nullable(),
  paused: z.boolean().describe('While true, messages are accepted and held.'),
  openers: z.boolean().nullable().describe("Null follows the persona's setting."),
  pace: Pace.nullable().describe("Null follows the persona's setting."),
  context: text(LIMITS.text).nullable().describe('Your own text for the model, in every prompt of this conversation.'),
  variant: GroupName.nullable().describe("One of the persona's `variants`. Null has one drawn by their weights."),
  state: BoundedObject.nullable().describe(
    "Fits the persona's `state`. A change keeps the properties that it leaves out, and null sets the defaults.",
  ),
  metadata: MetadataInput,
};

export const ConversationChange = z.strictObject(settings).partial();
export type ConversationChange = z.output<typeof ConversationChange>;

export const NewConversation = ConversationChange.extend({
  personaId: Id,
  userId: Id,
  greet: z
    .union([z.boolean(), z.number().int().min(0)], 'Must be true, or the index of a greeting')
    .optional()
    .describe("Sends the persona's first greeting, or the one at this index, if nothing has been said yet."),
});
export type NewConversation = z.output<typeof NewConversation>;

export const Conversation = z
  .object({
    id: z.string(),
    kind: z.literal('direct'),
    personaId: z.string(),
    userId: z.string(),
    ...settings,
    metadata: Metadata,
    handedOff: z.boolean().describe('The persona paused it for a human. Setting `paused` ends this.'),
    createdAt: Timestamp,
    lastActivityAt: Timestamp,
    lastMessage: Message.nullable(),
    unreadCount: UnreadCount,
    availability: Availability,
  })
  .meta({ id: 'Conversation' });
export type Conversation = z.output<typeof Conversation>;
