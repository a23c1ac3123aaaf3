import { z } from 'zod';
import { Digest } from '../digests.ts';
import { Id, pageOf, pageQuery } from '../fields.ts';
import type { Route } from './route.ts';

const list = {
  method: 'get',
  query: z.strictObject({ ...pageQuery, triggerId: Id.optional() }),
  status: 200,
  response: pageOf(Digest),
} as const;

export const digestRoutes = {
  listConversationDigests: {
    ...list,
    path: '/v1/conversations/{id}/digests',
    summary: "List the conversation's digests, newest first, with what became of their mails.",
  },
  listRoomDigests: {
    ...list,
    path: '/v1/rooms/{id}/digests',
    summary: "List the room's digests, newest first, with what became of their mails.",
  },
} as const satisfies Record<string, Route>;
