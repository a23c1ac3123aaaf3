import { z } from 'zod';
import { filledText, Id } from '../fields.ts';
import { LIMITS } from '../limits.ts';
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
    body: z.strictObject({ instruction: filledText(LIMITS.text).optional(), clientId: Id.optional() }),
    status: 202,
    response: z.object({ turnId: z.string() }),
  },
} as const satisfies Record<string, Route>;
