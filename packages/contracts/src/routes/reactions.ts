import { z } from 'zod';
import { Emoji } from '../emoji.ts';
import { Id } from '../fields.ts';
import { Reaction, UnreadCount } from '../messages.ts';
import type { Route } from './route.ts';

const userId = Id.optional().describe('In a room, the user. A token need not say.');

export const reactionRoutes = {
  putReaction: {
    method: 'put',
    path: '/v1/messages/{id}/reaction',
    summary: "Set a user's reaction to a message, in place of any earlier one.",
    body: z.strictObject({ emoji: Emoji, userId }),
    status: 200,
    response: Reaction,
  },
  deleteReaction: {
    method: 'delete',
    path: '/v1/messages/{id}/reaction',
    summary: "Take back a user's reaction.",
    query: z.strictObject({ userId }),
    status: 204,
  },
  markConversationRead: {
    method: 'post',
    path: '/v1/conversations/{id}/read',
    summary: 'Note that the user has read the conversation.',
    body: z.strictObject({ messageId: Id.optional().describe('The last one read. By default the newest.') }),
    status: 200,
    response: z.object({ unreadCount: UnreadCount }),
  },
  markRoomRead: {
    method: 'post',
    path: '/v1/rooms/{id}/read',
    summary: 'Note that a user has read the room.',
    body: z.strictObject({ userId, messageId: Id.optional().describe('The last one read. By default the newest.') }),
    status: 200,
    response: z.object({ unreadCount: UnreadCount }),
  },
} as const satisfies Record<string, Route>;
