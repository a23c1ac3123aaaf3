import { z } from 'zod';
import { EVENT_TYPES, KithEvent } from './events.ts';
import { HttpUrl, Id, InstantInput, Timestamp } from './fields.ts';
import { LIMITS } from './limits.ts';

const settings = {
  url: HttpUrl,
  events: z.array(z.enum(EVENT_TYPES)).min(1).nullable().describe('Null means every type.'),
  personaIds: z
    .array(Id)
    .min(1)
    .max(LIMITS.page)
    .nullable()
    .describe("Null means every persona. A room's event passes if its own persona is listed, or all the room's are."),
  batched: z
    .boolean()
    .describe(
      `Each request is an EventBatch. A message.received or message.read waits up to ${LIMITS.batchWaitSeconds} s for the next event.`,
    ),
};

export const NewWebhook = z.strictObject({
  url: settings.url,
  events: settings.events.default(null),
  personaIds: settings.personaIds.default(null),
  batched: settings.batched.default(false),
});
export type NewWebhook = z.output<typeof NewWebhook>;

export const WebhookChange = z.strictObject({ ...settings, disabled: z.boolean() }).partial();
export type WebhookChange = z.output<typeof WebhookChange>;

export const Webhook = z
  .object({
    id: z.string(),
    ...settings,
    disabled: z.boolean(),
    disabledReason: z.enum(['operator', 'gone', 'failing']).nullable(),
    failingSince: Timestamp.nullable(),
    createdAt: Timestamp,
  })
  .meta({ id: 'Webhook' });
export type Webhook = z.infer<typeof Webhook>;

export const WebhookWithSecret = Webhook.extend({ secret: z.string().describe('Shown only here.') });
export type WebhookWithSecret = z.infer<typeof WebhookWithSecret>;

export const EventBatch = z
  .object({
    id: z.string().describe('The same only for the same events. Drop repeats by the id of each event.'),
    events: z.array(KithEvent).describe(`From 1 to ${LIMITS.batchEvents} events, in their order.`),
  })
  .meta({ id: 'EventBatch' });
export type EventBatch = z.infer<typeof EventBatch>;

export const Rotation = z.strictObject({
  overlapSeconds: z.number().int().min(0).max(604_800).default(86_400).describe('How long the old secret also signs.'),
});

export const DeliveryStatus = z.enum(['pending', 'delivered', 'dead', 'dropped']);
export type DeliveryStatus = z.infer<typeof DeliveryStatus>;

export const Attempt = z.object({
  at: Timestamp,
  durationMs: z.number().int(),
  status: z.number().int().nullable().describe("The receiver's HTTP status, if it gave one."),
  error: z.string().nullable(),
  response: z.string().nullable().describe('The start of the body of a refusal.'),
  batchId: z.string().optional().describe('The batch that the event was sent in, which is also its `webhook-id`.'),
});
export type Attempt = z.infer<typeof Attempt>;

export const Delivery = z
  .object({
    eventId: z.string(),
    eventType: z.string(),
    conversationId: z.string().nullable(),
    status: DeliveryStatus,
    createdAt: Timestamp,
    attemptCount: z.number().int(),
    attempts: z.array(Attempt).describe('The latest 20, oldest first.'),
  })
  .meta({ id: 'Delivery' });
export type Delivery = z.infer<typeof Delivery>;

export const Replay = z.strictObject({
  eventId: Id.optional().describe('Send this event again, whatever its status. Without it, every dead delivery.'),
  since: InstantInput.optional().describe('Only dead deliveries of events from this instant on.'),
});
export type Replay = z.output<typeof Replay>;
