import { z } from 'zod';
import { DigestRequest } from './digests.ts';
import { filledText, Id, InstantInput, pageQuery, Timestamp, TimeZone } from './fields.ts';
import { LIMITS } from './limits.ts';

export const TRIGGER_LIMITS = {
  /** For each conversation, room or persona. Those that will never fire again do not count. */
  perTarget: 50,
  cron: 200,
  silenceSeconds: 366 * 86_400,
  lateSeconds: 7 * 86_400,
} as const;

export const SkipReason = z.enum([
  'late',
  'busy',
  'paused',
  'opted_out',
  'minor',
  'crisis',
  'no_speaker',
  'zone_changed',
  'user_wrote',
  'changed',
  'failed',
]);
export type SkipReason = z.infer<typeof SkipReason>;

export const Occurrence = z
  .object({
    at: Timestamp.describe('When it was due.'),
    outcome: z.enum(['fired', 'waiting', 'skipped']),
    reason: SkipReason.nullable().describe('Why it waits or was skipped.'),
    detail: z.string().nullable(),
    turnId: z.string().nullable().describe('The turn of an `instruction`, which tells what became of it.'),
    messageId: z.string().nullable().describe('The message of a `text`.'),
    runId: z.string().optional().describe('The run of a `story`.'),
    digestId: z.string().optional(),
  })
  .meta({ id: 'Occurrence' });
export type Occurrence = z.infer<typeof Occurrence>;

export const ChatOccurrence = Occurrence.extend({ conversationId: z.string() }).meta({ id: 'ChatOccurrence' });
export type ChatOccurrence = z.infer<typeof ChatOccurrence>;

export const Consenter = z.enum(['user', 'guardian']);
const IfBusy = z.enum(['wait', 'drop']);

export const TRIGGER_TIMES = ['cron', 'at', 'afterSilenceSeconds'] as const;
export const TRIGGER_DEEDS = ['text', 'instruction', 'story', 'digest'] as const;

const settings = z.strictObject({
  cron: filledText(TRIGGER_LIMITS.cron).describe('Five fields: minute, hour, day of month, month, day of week.'),
  at: InstantInput,
  afterSilenceSeconds: z.number().int().min(1).max(TRIGGER_LIMITS.silenceSeconds),
  timezone: z
    .string()
    .refine(
      (zone) => zone === 'user' || zone === 'persona' || TimeZone.safeParse(zone).success,
      'Must be user, persona or an IANA time zone, such as Europe/Lisbon',
    )
    .describe("The zone of `cron`: `user` (the default), `persona` or a zone's name."),
  text: filledText(LIMITS.text).describe('The persona says exactly this.'),
  instruction: filledText(LIMITS.text).describe('The persona writes a message of its own about this.'),
  story: Id.describe('The id of a story, of which a run starts.'),
  digest: DigestRequest,
  speaker: Id.nullable().describe('In a room, the persona that speaks. The default is its host.'),
  ifBusy: IfBusy.describe('What happens during an open turn or a pause. The default is `wait`.'),
  maxLateSeconds: z
    .number()
    .int()
    .min(60)
    .max(TRIGGER_LIMITS.lateSeconds)
    .describe('An occurrence is skipped once it is this late. The default is an hour.'),
  paused: z.boolean(),
  consent: z
    .strictObject({ by: Consenter, note: filledText(LIMITS.id).optional() })
    .nullable()
    .describe('Your record that the user or a guardian asked for this. It waives the rules on minors and opt-outs.'),
});

const countOf = (body: object, fields: readonly string[]): number =>
  fields.filter((field) => (body as Record<string, unknown>)[field] !== undefined).length;

export const TriggerChange = settings
  .partial()
  .refine((body) => countOf(body, TRIGGER_TIMES) <= 1, `Give at most one of ${TRIGGER_TIMES.join(', ')}`)
  .refine((body) => countOf(body, TRIGGER_DEEDS) <= 1, `Give at most one of ${TRIGGER_DEEDS.join(', ')}`);
export type TriggerChange = z.output<typeof TriggerChange>;

export const NewTrigger = settings
  .partial()
  .extend({
    conversationId: Id.optional(),
    roomId: Id.optional(),
    personaId: Id.optional().describe('Alone, all its direct conversations. With `roomId`, the same as `speaker`.'),
    clientId: Id.optional().describe('Your id for this trigger. Posting it again gives the same trigger.'),
  })
  .refine(
    (body) => countOf(body, ['conversationId', body.roomId === undefined ? 'personaId' : 'roomId']) === 1,
    'Give exactly one of conversationId, roomId, personaId',
  )
  .refine((body) => countOf(body, TRIGGER_TIMES) === 1, `Give exactly one of ${TRIGGER_TIMES.join(', ')}`)
  .refine((body) => countOf(body, TRIGGER_DEEDS) === 1, `Give exactly one of ${TRIGGER_DEEDS.join(', ')}`);
export type NewTrigger = z.output<typeof NewTrigger>;

/** A trigger as the API shows it. `Trigger` names what began a turn. */
export const ShownTrigger = z
  .object({
    id: z.string(),
    clientId: z.string().nullable(),
    callId: z.string().nullable().describe('The `set_reminder` call that made it, if a user asked for it in the chat.'),
    conversationId: z.string().nullable(),
    roomId: z.string().nullable(),
    personaId: z.string().nullable().describe("The target, or the conversation's persona. Null in a room."),
    cron: z.string().nullable(),
    at: Timestamp.nullable(),
    afterSilenceSeconds: z.number().int().nullable(),
    timezone: z.string(),
    text: z.string().nullable(),
    instruction: z.string().nullable(),
    story: z.string().nullable(),
    // With `nullable`, the OpenAPI document would allow null wherever it names this schema.
    digest: z.union([DigestRequest, z.null()]),
    speaker: z.string().nullable(),
    ifBusy: IfBusy,
    maxLateSeconds: z.number().int(),
    paused: z.boolean(),
    consent: z.object({ by: Consenter, note: z.string().nullable(), at: Timestamp }).nullable(),
    nextAt: Timestamp.nullable().describe('Null if it is paused, has ended, or waits for the user to write again.'),
    last: Occurrence.nullable().describe('What happened at the last occurrence.'),
    createdAt: Timestamp,
  })
  .meta({ id: 'Trigger' });
export type ShownTrigger = z.infer<typeof ShownTrigger>;

export const TriggerQuery = z.strictObject({
  conversationId: Id.optional(),
  roomId: Id.optional(),
  personaId: Id.optional().describe('Those on the persona, and on its direct conversations.'),
  ...pageQuery,
});
