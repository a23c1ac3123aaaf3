import { z } from 'zod';
import { Timestamp } from './fields.ts';

export const TurnState = z.enum(['waiting', 'recalling', 'drafting', 'sending', 'completed', 'failed']);
export type TurnState = z.infer<typeof TurnState>;

export const Trigger = z.enum(['message', 'opener', 'reminder', 'action', 'operator']);
export type Trigger = z.infer<typeof Trigger>;

export const Outcome = z.enum(['replied', 'silent', 'interrupted']);
export type Outcome = z.infer<typeof Outcome>;

export const WaitReason = z.enum([
  'paused',
  'model_unavailable',
  'budget',
  'offline',
  'do_not_disturb',
  'action',
  'model',
  'pace',
  'floor',
  'perception',
]);
export type WaitReason = z.infer<typeof WaitReason>;

const Wait = z.object({
  reason: WaitReason.describe(
    "`model` is a model call under way. `pace` is the usual time to read and type. `floor` is another persona's reply in a room, or the room's `repliesPerMinute`. `perception` is a file that is being opened.",
  ),
  since: Timestamp,
});

export const Waiting = Wait.extend({ turns: z.number().int() });
export type Waiting = z.infer<typeof Waiting>;

/** What a user's own screen may know of the turn that is to answer them. */
export const CurrentTurn = z
  .object({
    id: z.string(),
    state: TurnState,
    since: Timestamp.describe('When it began to wait for what it waits for now, or when it failed.'),
    typing: z.boolean(),
    deferred: z
      .object({ reason: WaitReason.exclude(['model', 'pace', 'floor', 'perception']), until: Timestamp.nullable() })
      .nullable()
      .describe('Set while the reply is put off.'),
    failure: z.object({ code: z.string(), detail: z.string() }).nullable(),
  })
  .meta({ id: 'CurrentTurn' });
export type CurrentTurn = z.infer<typeof CurrentTurn>;

export const RoomTurn = CurrentTurn.extend({ personaId: z.string() }).meta({ id: 'RoomTurn' });
export type RoomTurn = z.infer<typeof RoomTurn>;

export const TurnSummary = z
  .object({
    id: z.string(),
    conversationId: z.string(),
    roomId: z.string().optional().describe('Only in a room, where `conversationId` names no conversation.'),
    personaId: z.string(),
    userId: z.string().describe('In a room, the user whom it serves. It is empty if there is none.'),
    state: TurnState,
    trigger: Trigger,
    triggerId: z.string().optional().describe('The trigger whose `instruction` it follows.'),
    outcome: Outcome.nullable(),
    code: z.string().nullable().describe('Why it failed.'),
    detail: z.string().nullable(),
    retryable: z.boolean().describe('It failed, and its messages have joined no other turn.'),
    waiting: Wait.nullable().describe('What an open turn waits for.'),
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
