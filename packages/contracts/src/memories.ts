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

export const Memory = z
  .object({
    id: z.string(),
    kind: z.enum(['fact', 'message']),
    text: z.string(),
    at: Timestamp,
    score: z.number().nullable().describe('Compares only within one search. Null without a query.'),
    clientId: z.string().nullable(),
    scope: z.enum(['persona', 'conversation']).describe('Whose memory it is.'),
    author: Author.optional().describe('Of a message.'),
    about: z.enum(['persona', 'user']).optional().describe('This and the following are of a fact.'),
    pinned: z.boolean().optional(),
    until: Timestamp.nullable().optional(),
    supersededBy: z.string().nullable().optional().describe('Set on a fact that is past.'),
    messageIds: z.array(z.string()).optional().describe('The messages that it came from.'),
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
    .max(LIMITS.history, `Too many: the limit is ${LIMITS.history} messages a call`),
});
export type History = z.output<typeof History>;
