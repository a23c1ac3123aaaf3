import { z } from 'zod';
import { KithEvent } from '../events.ts';
import { Id, pageOf, pageQuery } from '../fields.ts';
import {
  Delivery,
  DeliveryStatus,
  NewWebhook,
  Replay,
  Rotation,
  Webhook,
  WebhookChange,
  WebhookWithSecret,
} from '../webhooks.ts';
import type { Route } from './route.ts';

const filter = {
  conversationId: Id.optional(),
  personaId: Id.optional().describe("Without `roomId`, it leaves out the persona's rooms."),
  roomId: Id.optional(),
  roomIdPrefix: Id.optional().describe('Only the events of rooms whose id begins with this text.'),
};

export const eventRoutes = {
  listEvents: {
    method: 'get',
    path: '/v1/events',
    summary: 'Poll the event log. Without a cursor it starts at the oldest event.',
    query: z.strictObject({ ...filter, ...pageQuery }),
    status: 200,
    response: z.object({ data: z.array(KithEvent), nextCursor: z.string() }),
  },
  streamEvents: {
    method: 'get',
    path: '/v1/events/stream',
    summary: 'Follow the event log as server-sent events: from now, a cursor or Last-Event-ID.',
    query: z.strictObject({
      ...filter,
      cursor: pageQuery.cursor,
      token: Id.optional().describe('A browser token, for an EventSource, which sends no headers.'),
    }),
    status: 200,
    response: KithEvent,
  },
  createWebhook: {
    method: 'post',
    path: '/v1/webhooks',
    summary: 'Add an endpoint that gets events, signed as Standard Webhooks.',
    body: NewWebhook,
    status: 201,
    response: WebhookWithSecret,
  },
  listWebhooks: {
    method: 'get',
    path: '/v1/webhooks',
    summary: 'List endpoints, oldest first.',
    query: z.strictObject(pageQuery),
    status: 200,
    response: pageOf(Webhook),
  },
  getWebhook: {
    method: 'get',
    path: '/v1/webhooks/{id}',
    summary: 'Read an endpoint.',
    status: 200,
    response: Webhook.extend({ pendingDeliveries: z.number().int(), deadDeliveries: z.number().int() }),
  },
  changeWebhook: {
    method: 'patch',
    path: '/v1/webhooks/{id}',
    summary: 'Change, disable or enable an endpoint.',
    body: WebhookChange,
    status: 200,
    response: Webhook,
  },
  deleteWebhook: {
    method: 'delete',
    path: '/v1/webhooks/{id}',
    summary: 'Delete an endpoint with its deliveries.',
    status: 204,
  },
  rotateWebhookSecret: {
    method: 'post',
    path: '/v1/webhooks/{id}/rotate',
    summary: 'Make a new secret. For a while, each request carries both signatures.',
    body: Rotation,
    status: 200,
    response: WebhookWithSecret,
  },
  testWebhook: {
    method: 'post',
    path: '/v1/webhooks/{id}/test',
    summary: 'Send a `webhook.test` event to this endpoint alone.',
    status: 202,
    response: z.object({ eventId: z.string() }),
  },
  listDeliveries: {
    method: 'get',
    path: '/v1/webhooks/{id}/deliveries',
    summary: 'List deliveries with their attempts, newest first.',
    query: z.strictObject({ status: DeliveryStatus.optional(), ...pageQuery }),
    status: 200,
    response: pageOf(Delivery),
  },
  retryDeliveries: {
    method: 'post',
    path: '/v1/webhooks/{id}/retry',
    summary: 'Try pending deliveries now, without waiting for their next attempt.',
    status: 202,
    response: z.object({ pending: z.number().int() }),
  },
  replayDeliveries: {
    method: 'post',
    path: '/v1/webhooks/{id}/replay',
    summary: 'Send dead deliveries again, in order and under their first ids.',
    body: Replay,
    status: 202,
    response: z.object({ replayed: z.number().int() }),
  },
} as const satisfies Record<string, Route>;
