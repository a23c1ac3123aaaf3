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
  load: z
    .number()
    .int()
    .min(0)
    .max(1e9)
    .default(0)
    .describe(
      'How busy you are. A lease that has just become free is kept for a waiter with a lower load, for half of `ttlSeconds`.',
    ),
});
export type LeaseRequest = z.output<typeof LeaseRequest>;

export const Lease = z
  .object({
    name: z.string(),
    holder: z.string().describe('Who holds it, or held it last if `expiresAt` has passed.'),
    expiresAt: Timestamp,
    waiting: z
      .number()
      .int()
      .describe(`How many others asked for it within their own \`ttlSeconds\`, counted up to ${LIMITS.leaseWaiters}.`),
    lowestWaitingLoad: z
      .number()
      .int()
      .nullable()
      .describe('The lowest `load` among them, by which holders can even out.'),
  })
  .meta({ id: 'Lease' });
export type Lease = z.output<typeof Lease>;
