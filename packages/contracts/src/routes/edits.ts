import { z } from 'zod';
import { Regeneration } from '../edits.ts';
import type { Route } from './route.ts';

export const editRoutes = {
  deleteMessage: {
    method: 'delete',
    path: '/v1/messages/{id}',
    summary: 'Delete a message, with its files and the facts that came from it.',
    status: 204,
  },
  regenerateTurn: {
    method: 'post',
    path: '/v1/turns/{id}/regenerate',
    summary: 'Delete the newest reply, and have the persona answer again.',
    body: Regeneration,
    status: 202,
    response: z.object({ turnId: z.string().describe('The new turn.') }),
  },
} as const satisfies Record<string, Route>;
