import { z } from 'zod';
import { Timestamp } from './fields.ts';

export const TurnState = z.enum(['waiting', 'recalling', 'drafting', 'sending', 'completed', 'failed']);
export type TurnState = z.infer<typeof TurnState>;

export const Trigger = z.enum(['message', 'opener', 'reminder', 'action', 'operator']);
export type Trigger = z.infer<typeof Trigger>;

export const Outcome = z.enum(['replied', 'silent', 'interrupted']);
export type Outcome = z.infer<typeof Outcome>;

export const TurnSummary = z
  .object({
    id: z.string(),
    conversationId: z.string(),
    personaId: z.string(),
    userId: z.string(),
    state: TurnState,
    trigger: Trigger,
    outcome: Outcome.nullable(),
    code: z.string().nullable().describe('Why it failed.'),
    detail: z.string().nullable(),
    expectedAt: Timestamp.nullable(),
    createdAt: Timestamp,
    endedAt: Timestamp.nullable(),
  })
  .meta({ id: 'TurnSummary' });
export type TurnSummary = z.infer<typeof TurnSummary>;

export const TracedTurn = TurnSummary.extend({
  messageIds: z.array(z.string()),
  trace: z.array(z.object({ name: z.string(), at: Timestamp, data: z.record(z.string(), z.unknown()) })),
}).meta({ id: 'Turn' });
export type TracedTurn = z.infer<typeof TracedTurn>;
