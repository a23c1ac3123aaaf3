import { z } from 'zod';
import { Id, pageOf, pageQuery } from '../fields.ts';
import { LIMITS } from '../limits.ts';
import { Message } from '../messages.ts';
import { RoomMessage } from '../rooms.ts';
import type { Route } from './route.ts';

const externalIds = z.array(z.string()).describe('The ids that a chat platform gave it, oldest first.');

export const externalIdRoutes = {
  getMessage: {
    method: 'get',
    path: '/v1/messages/{id}',
    summary: 'Read a message of a conversation or of a room, with its external ids.',
    status: 200,
    response: z.union([
      RoomMessage.extend({ externalIds }),
      Message.extend({ conversationId: z.string(), externalIds }),
    ]),
  },
  putExternalId: {
    method: 'put',
    path: '/v1/messages/{id}/external-ids/{externalId}',
    summary: `Note an id that a chat platform gave a message. A message has at most ${LIMITS.externalIds}.`,
    params: { externalId: Id },
    status: 204,
  },
  listExternalIds: {
    method: 'get',
    path: '/v1/messages/{id}/external-ids',
    summary: "List a message's external ids, oldest first. They are still listed after the message is deleted.",
    query: z.strictObject(pageQuery),
    status: 200,
    response: pageOf(z.string()),
  },
} as const satisfies Record<string, Route>;
