import { z } from 'zod';
import { filledText, Timestamp } from './fields.ts';

export const DIGEST_LIMITS = {
  instructionCharacters: 1000,
  emails: 10,
  textCharacters: 6000,
  /** A chat's first digest goes back over at most this many messages. */
  firstMessages: 2000,
} as const;

/** A trigger's `digest` field. */
export const DigestRequest = z
  .strictObject({
    instruction: filledText(DIGEST_LIMITS.instructionCharacters)
      .optional()
      .describe('Whom the digest is for, and what it should dwell on.'),
    emails: z
      .array(z.email('Expected one plain address, such as pat@example.com.').max(254))
      .max(DIGEST_LIMITS.emails)
      .optional()
      .describe("Each gets a mail of its own. This needs an SMTP server, and a persona's trigger takes none."),
  })
  .meta({ id: 'DigestRequest' });
export type DigestRequest = z.infer<typeof DigestRequest>;

export const DigestStatus = z
  .enum(['pending', 'ready', 'skipped', 'failed', 'withdrawn'])
  .describe('`skipped`: no user wrote. `withdrawn`: a message of its period was since forgotten, changed or erased.');
export type DigestStatus = z.infer<typeof DigestStatus>;

export const DigestMail = z
  .object({
    to: z.string(),
    status: z.enum(['pending', 'sent', 'failed', 'unsubscribed', 'cancelled']),
    attempts: z.number().int(),
    detail: z.string().nullable().describe('Why the last attempt failed, or why the mail was cancelled.'),
    sentAt: Timestamp.nullable().describe('When the SMTP server accepted it.'),
  })
  .meta({ id: 'DigestMail' });
export type DigestMail = z.infer<typeof DigestMail>;

/** What a digest and its events say of its period. */
export const DigestPeriod = z.object({
  triggerId: z.string(),
  from: Timestamp.describe("Where the trigger's last digest of this chat ended, or the first message that it reads."),
  until: Timestamp,
});

export const DigestCounts = z.object({
  messages: z.number().int().describe('How many messages it sums up.'),
  leftOut: z.number().int().describe('How many more the model refused to read.'),
});

export const Digest = z
  .object({
    id: z.string(),
    ...DigestPeriod.shape,
    status: DigestStatus,
    text: z.string().nullable().describe('Plain text that an AI wrote. Null unless the digest is `ready`.'),
    ...DigestCounts.shape,
    failure: z.object({ code: z.string(), detail: z.string() }).nullable(),
    mails: z.array(DigestMail),
  })
  .meta({ id: 'Digest' });
export type Digest = z.infer<typeof Digest>;

export const DigestRecipient = z.object({ address: z.string(), unsubscribedAt: Timestamp.nullable() });
export type DigestRecipient = z.infer<typeof DigestRecipient>;
