import { z } from 'zod';
import { Id } from '../fields.ts';
import type { Route } from './route.ts';

const PERSONA = '/v1/personas/{id}/cursors/{name}';
const CONVERSATION = '/v1/conversations/{id}/cursors/{name}';
const ROOM = '/v1/rooms/{id}/cursors/{name}';

const params = { name: Id };
const Cursor = z.object({ name: z.string(), cursor: z.string() }).meta({ id: 'NamedCursor' });

const get = { method: 'get', params, status: 200, response: Cursor } as const;
const put = { ...get, method: 'put', body: z.strictObject({ cursor: Id.describe('Kept as it is.') }) } as const;
const remove = { method: 'delete', params, status: 204 } as const;

export const cursorRoutes = {
  getPersonaCursor: { ...get, path: PERSONA, summary: "Read how far a reader of the persona's events has come." },
  putPersonaCursor: { ...put, path: PERSONA, summary: 'Store that under a name, so that the reader needs no storage.' },
  deletePersonaCursor: { ...remove, path: PERSONA, summary: 'Delete a named cursor.' },
  getConversationCursor: { ...get, path: CONVERSATION, summary: 'Read how far a reader has come in one conversation.' },
  putConversationCursor: { ...put, path: CONVERSATION, summary: 'Store that under a name.' },
  deleteConversationCursor: { ...remove, path: CONVERSATION, summary: 'Delete a named cursor.' },
  getRoomCursor: { ...get, path: ROOM, summary: 'Read how far a reader has come in one room.' },
  putRoomCursor: { ...put, path: ROOM, summary: 'Store that under a name.' },
  deleteRoomCursor: { ...remove, path: ROOM, summary: 'Delete a named cursor.' },
} as const satisfies Record<string, Route>;
