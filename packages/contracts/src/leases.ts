import { z } from 'zod';
import { Id, Timestamp } from './fields.ts';
import { LIMITS } from './limits.ts';

export const LeaseRequest = z.strictObject({
  holder: Id.describe('Your name for the process that asks. No two processes may share one.'),
  ttlSeconds: z
    .number()
    .int()
    .min(1)
    .max(LIMITS.leaseSeconds)
    .describe('How long the lease lasts unless it is renewed.'),
});
export type LeaseRequest = z.output<typeof LeaseRequest>;

export const Lease = z
  .object({
    name: z.string(),
    holder: z.string().describe('Who holds it now.'),
    expiresAt: Timestamp,
    waiting: z
      .number()
      .int()
      .describe(`How many others asked for it within their own \`ttlSeconds\`, counted up to ${LIMITS.leaseWaiters}.`),
  })
  .meta({ id: 'Lease' });
export type Lease = z.output<typeof Lease>;
