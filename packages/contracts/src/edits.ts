import { z } from 'zod';
import { filledText, Id, text } from './fields.ts';
import { LIMITS } from './limits.ts';

export const MessageChange = z
  .strictObject({
    text: text(LIMITS.text).optional().describe('The new text. It may be empty if the message has an attachment.'),
    status: z.literal('undelivered').optional().describe('The bubble then counts as never said.'),
  })
  .refine((change) => (change.text === undefined) !== (change.status === undefined), {
    error: 'Give either text or status',
  });
export type MessageChange = z.output<typeof MessageChange>;

export const Regeneration = z.strictObject({
  instruction: filledText(LIMITS.text).optional().describe('What the new reply should do. A token may not give one.'),
  clientId: Id.optional().describe('Your id for this request. Posting it again gives the first answer again.'),
});
export type Regeneration = z.output<typeof Regeneration>;
