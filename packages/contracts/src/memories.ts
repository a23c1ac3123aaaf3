import { z } from 'zod';
import { filledText, Id, InstantInput, pageQuery, Timestamp, text } from './fields.ts';
import { LIMITS } from './limits.ts';
import { LoreFields } from './lore.ts';
import { Author } from './messages.ts';

export const NewMemory = z.strictObject({
  text: filledText(LIMITS.text),
  clientId: Id.optional().describe('A repeated one replaces the fact.'),
  at: InstantInput.optional().describe('When it was learned. Now, if left out.'),
  until: InstantInput.nullish().describe('From then on it is not recalled.'),
  pinned: z
    .boolean()
    .default(false)
    .describe('A pinned fact is in every prompt. With `keys`, it comes first among the lore that fires.'),
  topics: z.array(filledText(LIMITS.id)).max(20).default([]).describe('More words to find it by.'),
  ...LoreFields.shape,
});
export type NewMemory = z.output<typeof NewMemory>;

export const NewRoomMemory = NewMemory.extend({
  userId: Id.optional().describe('The user whom it is about. It is erased with them.'),
  personaId: Id.optional().describe('The persona that it is about. With neither, it is about the room or its world.'),
}).refine(({ userId, personaId }) => userId === undefined || personaId === undefined, {
  path: ['userId'],
  message: 'Give `userId` or `personaId`, not both',
});
export type NewRoomMemory = z.output<typeof NewRoomMemory>;

export const Alias = z.object({ alias: z.string(), topic: z.string() }).meta({ id: 'Alias' });

export const Memory = z
  .object({
    id: z.string(),
    kind: z.enum(['fact', 'message']),
    text: z.string(),
    at: Timestamp,
    score: z.number().nullable().describe('Compares only within one search. Null without a query.'),
    clientId: z.string().nullable(),
    scope: z.enum(['persona', 'conversation']).describe('Whose memory it is.'),
    userId: z.string().optional().describe('In a room: the user whom a fact is about, or who wrote a message.'),
    personaId: z.string().optional().describe('In a room: the same for a persona.'),
    author: Author.optional().describe('Of a message.'),
    about: z.enum(['persona', 'user']).optional().describe('This and the following are of a fact.'),
    pinned: z.boolean().optional(),
    until: Timestamp.nullable().optional(),
    supersededBy: z.string().nullable().optional().describe('Set on a fact that is past.'),
    messageIds: z.array(z.string()).optional().describe('The messages that it came from.'),
    topics: z.array(z.string()).optional(),
    aliases: z.array(Alias).optional().describe('Other names of its topics.'),
    keys: z.array(z.string()).optional().describe('This and the following are of a fact that has keys or is disabled.'),
    secondaryKeys: z.array(z.string()).optional(),
    ...LoreFields.omit({ keys: true, secondaryKeys: true }).shape,
  })
  .meta({ id: 'Memory' });
export type Memory = z.output<typeof Memory>;

export const MemoryChange = z
  .strictObject({
    text: filledText(LIMITS.text),
    pinned: z.boolean(),
    until: InstantInput.nullable(),
    ...LoreFields.shape,
  })
  .partial();
export type MemoryChange = z.output<typeof MemoryChange>;

export const Forgetting = z
  .object({
    facts: z.array(Memory).describe('The facts that would be deleted.'),
    messages: z.array(Memory).describe('The messages that would be hidden from the persona.'),
  })
  .meta({ id: 'Forgetting' });
export type Forgetting = z.output<typeof Forgetting>;

export const MemoryQuery = z.strictObject({
  query: text(LIMITS.text).optional(),
  past: z.stringbool().default(false).describe('Without a query, also list superseded facts.'),
  ...pageQuery,
});
export type MemoryQuery = z.output<typeof MemoryQuery>;

export const RoomMemoryQuery = MemoryQuery.extend({
  userId: Id.optional().describe("Only the facts about this user, and this user's messages."),
});
export type RoomMemoryQuery = z.output<typeof RoomMemoryQuery>;

const TOO_MANY = `Too many: the limit is ${LIMITS.history} messages a call`;

export const History = z.strictObject({
  messages: z
    .array(
      z.strictObject({
        clientId: Id.optional(),
        author: Author.exclude(['system']),
        text: text(LIMITS.text),
        at: InstantInput,
      }),
    )
    .max(LIMITS.history, TOO_MANY),
});
export type History = z.output<typeof History>;

const PastRoomMessage = z
  .strictObject({
    clientId: Id.optional(),
    userId: Id.optional(),
    userName: text(LIMITS.id).optional(),
    personaId: Id.optional().describe("In place of `userId`: one of the room's personas."),
    author: z.enum(['user', 'persona']).optional().describe('It follows from the id, and must agree with it.'),
    text: text(LIMITS.text),
    at: InstantInput,
  })
  .superRefine(({ userId, userName, personaId, author }, context) => {
    const refuse = (field: string, message: string): void =>
      context.addIssue({ code: 'custom', path: [field], message });
    if ((userId === undefined) === (personaId === undefined)) refuse('userId', 'Give either `userId` or `personaId`');
    else if (userId === undefined && userName !== undefined) refuse('userName', 'Goes only with `userId`');
    else if (author === (userId === undefined ? 'user' : 'persona')) refuse('author', `Needs \`${author}Id\``);
  });

export const RoomHistory = z.strictObject({ messages: z.array(PastRoomMessage).max(LIMITS.history, TOO_MANY) });
export type RoomHistory = z.output<typeof RoomHistory>;
