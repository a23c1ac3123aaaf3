import { z } from 'zod';
import { BoundedObject, filledText, Id, Metadata, MetadataInput, PathId, Timestamp, text } from './fields.ts';
import { NewAttachment } from './files.ts';
import { LIMITS } from './limits.ts';
import { Message, UnreadCount } from './messages.ts';
import { Pace } from './personas.ts';

export const Respond = z
  .enum(['natural', 'mentioned', 'all', 'manual'])
  .describe('Who answers a line: those it seems meant for, only those it names, every persona, or none until you ask.');
export type Respond = z.infer<typeof Respond>;

const distinctIds = (most: number): z.ZodArray<typeof Id> =>
  z
    .array(Id)
    .max(most)
    .refine((ids) => new Set(ids).size === ids.length, 'Must not name one twice');

const settings = {
  name: text(LIMITS.id).nullable(),
  personaIds: distinctIds(LIMITS.roomPersonas)
    .min(1)
    .describe("The first one's models and budget do the room's sleep and screening."),
  respond: Respond,
  relayDepth: z
    .number()
    .int()
    .min(0)
    .max(LIMITS.relayDepth)
    .describe('How many times in a row personas may answer each other before they wait for a person.'),
  repliesPerMinute: z.number().int().min(1).max(LIMITS.repliesPerMinute).describe('Further replies wait.'),
  pace: Pace.nullable().describe("Null follows each persona's setting."),
  context: text(LIMITS.text).nullable().describe('Your own text for the model, in every prompt of this room.'),
  collections: distinctIds(LIMITS.collections).describe('Every persona in the room draws on these, beside its own.'),
  paused: z.boolean().describe('While true, messages are accepted and held.'),
  state: BoundedObject.nullable().describe(
    "Fits the personas' `state`. A change keeps the properties that it leaves out, and null sets the defaults.",
  ),
  metadata: MetadataInput,
};

export const RoomChange = z.strictObject(settings).partial();
export type RoomChange = z.output<typeof RoomChange>;

export const NewRoom = RoomChange.extend({ id: PathId.optional(), personaIds: settings.personaIds });
export type NewRoom = z.output<typeof NewRoom>;

export const Room = z
  .object({
    id: z.string(),
    ...settings,
    metadata: Metadata,
    personas: z.array(z.object({ id: z.string(), displayName: z.string() })).describe('In the order of `personaIds`.'),
    handedOff: z.boolean().describe('A persona paused it for a human. Setting `paused` ends this.'),
    createdAt: Timestamp,
    lastActivityAt: Timestamp,
    unreadCount: UnreadCount.optional().describe('Given to a token, and in a list of one `userId`.'),
  })
  .meta({ id: 'Room' });
export type Room = z.output<typeof Room>;

const USERS_ONLY = ['userName', 'context'] as const;

export const NewRoomMessage = z
  .strictObject({
    userId: Id.optional(),
    personaId: Id.optional().describe('In place of `userId`: this persona says exactly this text.'),
    text: text(LIMITS.text).default(''),
    clientId: Id.optional().describe(
      "Your id for this message, unique among its writer's in the room. Posting it again gives the first answer again.",
    ),
    userName: text(LIMITS.id).optional(),
    mentions: z.array(Id).max(LIMITS.page).default([]).describe('The ids of the personas and users that it mentions.'),
    replyTo: Id.optional().describe("The id of one of the room's messages."),
    attachments: z.array(NewAttachment).max(LIMITS.attachments).default([]),
    context: text(LIMITS.text).optional().describe('Your own text for the model, for the turns that answer this.'),
    metadata: MetadataInput.default({}),
  })
  .superRefine((message, context) => {
    const refuse = (field: string, why: string): void =>
      context.addIssue({ code: 'custom', path: [field], message: why });
    if ((message.userId === undefined) === (message.personaId === undefined))
      refuse('userId', 'Give either `userId` or `personaId`');
    if (message.text.trim() === '' && message.attachments.length === 0)
      refuse('text', 'Must not be empty unless there is an attachment');
    if (message.personaId !== undefined)
      for (const field of USERS_ONLY) if (message[field] !== undefined) refuse(field, 'Goes only with `userId`');
  });
export type NewRoomMessage = z.output<typeof NewRoomMessage>;

const addressedTo = z.array(z.string()).describe('The personas that Kith judges it to be meant for, maybe none.');

export const RoomReceipt = z.object({ id: z.string(), roomId: z.string(), addressedTo }).meta({ id: 'RoomReceipt' });
export type RoomReceipt = z.infer<typeof RoomReceipt>;

export const RoomMessage = Message.omit({ userId: true, readAt: true, status: true })
  .extend({
    roomId: z.string(),
    seq: z.number().int().describe('Rises within a room, and may skip.'),
    userId: z.string().optional().describe("Who wrote a user's message, or whom a `system` message is for."),
    personaId: z.string().optional(),
    name: z.string().nullable().describe('The name that the speaker went by.'),
    addressedTo,
    status: z.enum(['sent', 'undelivered']),
  })
  .meta({ id: 'RoomMessage' });
export type RoomMessage = z.infer<typeof RoomMessage>;

export const RoomTurnRequest = z.strictObject({
  personaId: Id,
  instruction: filledText(LIMITS.text).optional().describe('What the persona should speak about.'),
  clientId: Id.optional(),
});
export type RoomTurnRequest = z.output<typeof RoomTurnRequest>;

export const RoomUser = z
  .object({ userId: z.string(), name: z.string().nullable(), lastMessageAt: Timestamp.nullable() })
  .meta({ id: 'RoomUser' });
export type RoomUser = z.infer<typeof RoomUser>;
