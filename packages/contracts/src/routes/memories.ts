import { z } from 'zod';
import { ChatLogImport, ChatLogQuery } from '../chat-logs.ts';
import { Id, pageOf } from '../fields.ts';
import { LIMITS } from '../limits.ts';
import { Forgetting, History, Memory, MemoryChange, MemoryQuery, NewMemory } from '../memories.ts';
import type { Route } from './route.ts';

const PERSONA = '/v1/personas/{id}/memories';
const CONVERSATION = '/v1/conversations/{id}/memories';

const search = { method: 'get', query: MemoryQuery, status: 200, response: pageOf(Memory) } as const;
const add = { method: 'post', body: NewMemory, status: 201, response: Memory } as const;
const params = { memoryId: Id };
const change = { method: 'patch', params, body: MemoryChange, status: 200, response: Memory } as const;
const forget = {
  method: 'delete',
  params,
  query: z.strictObject({ dryRun: z.stringbool().default(false).describe('Only say what would go.') }),
  dryRun: Forgetting,
  status: 204,
} as const;

export const memoryRoutes = {
  searchPersonaMemories: {
    ...search,
    path: PERSONA,
    summary: "Search the persona's own facts, or without a query list them, newest first.",
  },
  addPersonaMemory: { ...add, path: PERSONA, summary: 'Add a fact that the persona knows with every user.' },
  changePersonaMemory: {
    ...change,
    path: `${PERSONA}/{memoryId}`,
    summary: "Edit or pin one of the persona's own facts.",
  },
  forgetPersonaMemory: {
    ...forget,
    path: `${PERSONA}/{memoryId}`,
    summary: "Delete one of the persona's own facts. For one that came from the seed, edit the seed.",
  },
  searchConversationMemories: {
    ...search,
    path: CONVERSATION,
    summary: "Search as a turn does, best first. Without a query, list the conversation's facts.",
  },
  addConversationMemory: { ...add, path: CONVERSATION, summary: 'Add a fact for this conversation alone.' },
  changeConversationMemory: {
    ...change,
    path: `${CONVERSATION}/{memoryId}`,
    summary: "Edit or pin one of the conversation's facts.",
  },
  forgetConversationMemory: {
    ...forget,
    path: `${CONVERSATION}/{memoryId}`,
    summary: 'Forget a fact or a message, so that no model and no search sees it again.',
  },
  shareMemory: {
    method: 'post',
    path: '/v1/memories',
    summary: 'Add one fact to many personas: to all of them, or to none.',
    body: NewMemory.extend({ personaIds: z.array(Id).min(1).max(LIMITS.page) }),
    status: 201,
    response: pageOf(Memory.extend({ personaId: z.string() })),
  },
  importHistory: {
    method: 'post',
    path: '/v1/conversations/{id}/history',
    summary: 'Import past messages. Nothing is answered, and a known `clientId` is skipped.',
    body: History,
    status: 200,
    response: z.object({ imported: z.number().int(), skipped: z.number().int() }),
  },
  importChatLog: {
    method: 'post',
    path: '/v1/conversations/{id}/history/import',
    summary: 'Import the bytes of a SillyTavern chat log as past messages. Those of an earlier import are skipped.',
    query: ChatLogQuery,
    upload: LIMITS.fileBytes,
    status: 200,
    response: ChatLogImport,
  },
  requestSleep: {
    method: 'post',
    path: '/v1/conversations/{id}/sleep',
    summary: 'Turn new messages into facts now. It ends in `memory.consolidated` or `memory.failed`.',
    status: 202,
    response: z.object({ queued: z.boolean().describe('False if the persona makes no facts of its own.') }),
  },
} as const satisfies Record<string, Route>;
