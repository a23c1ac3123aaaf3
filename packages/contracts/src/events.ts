import { z } from 'zod';
import { ActionCall, CallOutcome } from './actions.ts';
import { Outlook } from './availability.ts';
import { CalendarError } from './calendars.ts';
import { DigestCounts, DigestPeriod } from './digests.ts';
import { Metadata, Timestamp } from './fields.ts';
import { Attachment } from './files.ts';
import { Author, NoticeKind } from './messages.ts';
import { RunBeat, RunFailure } from './stories.ts';
import { Outcome, Trigger } from './turns.ts';
import { Budget } from './usage.ts';

const scope = z.object({
  personaId: z.string(),
  userId: z.string(),
  conversationId: z.string(),
  turnId: z.string().nullable(),
  trigger: Trigger,
  triggerId: z.string().optional().describe('The trigger whose `text` or `instruction` caused it.'),
  seq: z.number().int().describe('Rises within a conversation, and may skip.'),
  variant: z.string().optional().describe("The conversation's, if it has one."),
  metadata: Metadata.describe("The newest inbound message's."),
});
export type ConversationScope = z.infer<typeof scope>;

const messages = {
  messageIds: z.array(z.string()),
  clientIds: z.array(z.string()).describe('Of those messages that have one.'),
};

const failure = { code: z.string(), detail: z.string() };

const planned = z.object({ personaId: z.string(), scope: z.enum(['day', 'month']), date: z.string() });

const budget = z.object({
  scope: z.enum(['persona', 'fleet']),
  personaId: z.string().nullable(),
  day: z.string(),
  budget: Budget,
  spent: Budget.required(),
  resetsAt: Timestamp,
});

const userBudget = z.object({
  ...scope.pick({ personaId: true, userId: true, conversationId: true, variant: true }).shape,
  tier: z.string(),
  ...budget.omit({ scope: true, personaId: true }).shape,
});

const upload = z.object({
  collectionId: z.string(),
  document: z.string().describe("The document's name."),
  sha256: z.string().describe("Of the uploaded file's bytes, in hex."),
});

const call = scope.extend({ callId: z.string(), ...ActionCall.pick({ name: true, approval: true }).shape });

const run = scope.extend({ runId: z.string(), storyId: z.string(), version: z.number().int() });

const DIRECT = {
  'message.received': scope.extend({
    messageId: z.string(),
    clientId: z.string().nullable(),
    text: z.string(),
    replyTo: z.string().optional(),
  }),
  'turn.deferred': scope.extend({ reason: z.string(), until: Timestamp.nullable() }),
  'message.read': scope.extend(messages),
  'typing.started': scope.extend({
    durationMs: z.number().int(),
    recording: z.literal(true).optional().describe('The bubble is a voice note.'),
  }),
  'message.sent': scope.extend({
    messageId: z.string(),
    author: Author,
    text: z.string(),
    aiGenerated: z.boolean(),
    kind: NoticeKind.optional(),
    attachments: z.array(Attachment).optional().describe('`text` stands for them where they cannot be shown.'),
    replyTo: z.string().optional(),
  }),
  'message.perceived': scope.extend({ messageId: z.string(), attachments: z.array(Attachment) }),
  'message.reacted': scope.extend({
    messageId: z.string(),
    author: Author.extract(['user', 'persona']).describe('Who reacted.'),
    emoji: z.string().nullable().describe('Null if the reaction was taken back.'),
  }),
  'message.edited': scope.extend({ messageId: z.string(), author: Author, text: z.string() }),
  'message.deleted': scope.extend({ messageId: z.string(), author: Author }),
  'turn.completed': scope.extend({ outcome: Outcome, ...messages }),
  'turn.failed': scope.extend(failure),
  'availability.changed': scope.partial().extend({ personaId: z.string(), ...Outlook.shape }),
  'state.changed': scope.extend({ state: Metadata, previous: Metadata, by: z.enum(['persona', 'operator']) }),
  'story.beat': run.extend({
    beatId: z.string(),
    ...RunBeat.pick({ kind: true, callId: true, callStatus: true }).shape,
  }),
  'story.completed': run,
  'story.failed': run.extend(RunFailure.shape),
  'rule.proposed': z.object({ personaId: z.string(), proposalId: z.string(), rule: z.string() }),
  'persona.ready': z.object({ personaId: z.string() }),
  'persona.failed': z.object({ personaId: z.string(), ...failure }),
  'memory.consolidated': scope,
  'memory.failed': scope.extend({
    ...failure,
    skipped: z
      .boolean()
      .optional()
      .describe('True if sleep goes on without these messages, and will not try them again.'),
  }),
  'digest.ready': scope.extend({
    digestId: z.string(),
    ...DigestPeriod.shape,
    text: z.string(),
    ...DigestCounts.shape,
  }),
  'digest.failed': scope.extend({ digestId: z.string(), ...DigestPeriod.shape, ...failure }),
  'schedule.planned': planned,
  'schedule.failed': planned.extend(failure),
  'calendar.failed': CalendarError.extend({
    personaId: z.string().optional().describe("Set if it is a persona's calendar."),
    userId: z.string().optional().describe("Set if it is a user's calendar."),
  }),
  'image.ready': z.object({ personaId: z.string(), imageUrl: z.string() }),
  'image.failed': z.object({ personaId: z.string(), ...failure }),
  'document.ready': upload.extend({ passages: z.number().int(), warnings: z.array(z.string()) }),
  'document.failed': upload.extend(failure),
  'safety.flagged': scope.extend({
    category: z.enum(['self_harm', 'draft_held', 'unscreened', 'loop', 'policy']),
    source: z.enum(['phrase', 'reply', 'safety_model', 'limit']),
    messageId: z.string().nullable(),
    detail: z.string().nullable(),
  }),
  'action.requested': call.extend(ActionCall.pick({ arguments: true, expiresAt: true }).shape),
  'action.completed': call.extend({ status: CallOutcome, ...ActionCall.pick({ result: true, error: true }).shape }),
  'budget.warning': budget,
  'budget.exceeded': budget,
  'user_budget.warning': userBudget,
  'user_budget.exceeded': userBudget,
  'webhook.test': z.object({ webhookId: z.string() }),
};

const inRoom = {
  roomId: z.string(),
  personaId: z.string().optional().describe('The persona that speaks or acts, if one does.'),
  userId: z
    .string()
    .optional()
    .describe('The user who wrote, whom a notice or a flag is about, or for whom an action runs.'),
};

type Twin<Shape> = z.ZodObject<Omit<Shape, 'conversationId' | keyof typeof inRoom> & typeof inRoom>;

/** Gives the data of an event's twin in a room. It has no `conversationId`, so nothing takes it for a direct chat's. */
function twin<Shape extends z.ZodRawShape>({ shape }: z.ZodObject<Shape>): Twin<Shape> {
  const { conversationId: _, ...rest } = shape;
  return z.object({ ...rest, ...inRoom }) as unknown as Twin<Shape>;
}

const line = {
  name: z.string().nullable().describe('The name that the speaker goes by.'),
  replyTo: z.string().nullable(),
  addressedTo: z.array(z.string()).describe('The personas that Kith judges it to be meant for.'),
};

const IN_ROOM = {
  'room.message.received': twin(DIRECT['message.received'].extend(line)),
  'room.turn.deferred': twin(DIRECT['turn.deferred']),
  'room.message.read': twin(DIRECT['message.read']),
  'room.typing.started': twin(DIRECT['typing.started']),
  'room.message.sent': twin(DIRECT['message.sent'].extend(line)),
  'room.message.perceived': twin(DIRECT['message.perceived']),
  'room.message.reacted': twin(DIRECT['message.reacted']),
  'room.message.edited': twin(DIRECT['message.edited']),
  'room.message.deleted': twin(DIRECT['message.deleted']),
  'room.turn.completed': twin(DIRECT['turn.completed']),
  'room.turn.failed': twin(DIRECT['turn.failed']),
  'room.availability.changed': twin(scope.extend(Outlook.shape)),
  'room.state.changed': twin(DIRECT['state.changed']),
  'room.story.beat': twin(DIRECT['story.beat']),
  'room.story.completed': twin(DIRECT['story.completed']),
  'room.story.failed': twin(DIRECT['story.failed']),
  'room.memory.consolidated': twin(DIRECT['memory.consolidated']),
  'room.memory.failed': twin(DIRECT['memory.failed']),
  'room.digest.ready': twin(DIRECT['digest.ready']),
  'room.digest.failed': twin(DIRECT['digest.failed']),
  'room.safety.flagged': twin(DIRECT['safety.flagged']),
  'room.action.requested': twin(DIRECT['action.requested']),
  'room.action.completed': twin(DIRECT['action.completed']),
  'room.user_budget.warning': twin(userBudget),
  'room.user_budget.exceeded': twin(userBudget),
};

const DATA = { ...DIRECT, ...IN_ROOM };

/** The types of event that a direct chat has, and a room has under `room.` and the same name. */
export type ChatEventType = Extract<keyof typeof IN_ROOM, string> extends `room.${infer Type}` ? Type : never;

export type EventType = keyof typeof DATA;
export type EventData<T extends EventType> = z.infer<(typeof DATA)[T]>;
export type KithEvent = { [T in EventType]: { id: string; type: T; timestamp: string; data: EventData<T> } }[EventType];

export const EVENT_TYPES = Object.keys(DATA) as EventType[];

/** The OpenAPI document can map a type to its schema only if that has a name, such as `MessageSentEvent`. */
function schemaOf(type: EventType): z.ZodObject {
  const id = `${type.replace(/(?:^|[._])(\w)/g, (_, letter: string) => letter.toUpperCase())}Event`;
  return z.object({ id: z.string(), type: z.literal(type), timestamp: Timestamp, data: DATA[type] }).meta({ id });
}

export const KithEvent = z
  .discriminatedUnion('type', EVENT_TYPES.map(schemaOf) as [z.ZodObject])
  .meta({ id: 'Event' }) as z.ZodType as z.ZodType<KithEvent>;

/** What an operator needs to deal with a `safety.flagged` event. */
export const FlagHandling = z.object({
  excerpt: z.string().nullable().describe('A part of the flagged message. Null if there is none, or it is gone.'),
  handled: z.boolean(),
  handledAt: Timestamp.nullable(),
  handledBy: z.string().nullable().describe("A key's id."),
});

export const Flag = z
  .object({
    id: z.string(),
    type: z.literal('safety.flagged'),
    timestamp: Timestamp,
    data: DATA['safety.flagged'],
    ...FlagHandling.shape,
  })
  .meta({ id: 'Flag' });
export type Flag = z.infer<typeof Flag>;

const RoomFlag = Flag.extend({ type: z.literal('room.safety.flagged'), data: DATA['room.safety.flagged'] }).meta({
  id: 'RoomFlag',
});

/** A flag of a direct chat or of a room. */
export const AnyFlag = z.discriminatedUnion('type', [Flag, RoomFlag]);
export type AnyFlag = z.infer<typeof AnyFlag>;
