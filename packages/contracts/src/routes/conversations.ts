import { z } from 'zod';
import { Conversation, ConversationChange, NewConversation } from '../conversations.ts';
import { MessageChange } from '../edits.ts';
import { Id, pageOf, pageQuery } from '../fields.ts';
import { LIMITS } from '../limits.ts';
import { Message, NewMessage, OperatorMessage, Receipt } from '../messages.ts';
import { CurrentTurn, TracedTurn, TurnState, TurnSummary, WaitReason } from '../turns.ts';
import { personaRoutes } from './personas.ts';
import type { Route } from './route.ts';

const AVAILABILITY = '/v1/conversations/{id}/availability';

export const conversationRoutes = {
  postMessage: {
    method: 'post',
    path: '/v1/messages',
    summary: "Post a user's message. The reply comes as events.",
    body: NewMessage,
    status: 202,
    response: Receipt,
  },
  markUndelivered: {
    method: 'patch',
    path: '/v1/messages/{id}',
    summary: "Change a message's text, or report that the platform refused a bubble.",
    body: MessageChange,
    status: 200,
    response: Message,
  },
  openConversation: {
    method: 'post',
    path: '/v1/conversations',
    summary: 'Find or make the conversation of a persona and a user, and apply any settings.',
    body: NewConversation,
    status: 200,
    response: Conversation,
  },
  listConversations: {
    method: 'get',
    path: '/v1/conversations',
    summary: 'List conversations, latest activity first.',
    query: z.strictObject({
      personaId: Id.optional(),
      userId: Id.optional(),
      handedOff: z.stringbool().optional(),
      ...pageQuery,
    }),
    status: 200,
    response: pageOf(Conversation),
  },
  getConversation: {
    method: 'get',
    path: '/v1/conversations/{id}',
    summary: 'Read a conversation, with the turn that is to answer it.',
    status: 200,
    response: Conversation.extend({
      turn: CurrentTurn.nullable().describe('The open turn, or else a failed one that can be retried.'),
    }),
  },
  changeConversation: {
    method: 'patch',
    path: '/v1/conversations/{id}',
    summary: 'Change or pause a conversation.',
    body: ConversationChange,
    status: 200,
    response: Conversation,
  },
  deleteConversation: {
    method: 'delete',
    path: '/v1/conversations/{id}',
    summary: 'Delete a conversation with its messages, turns, events and memories.',
    status: 204,
  },
  listMessages: {
    method: 'get',
    path: '/v1/conversations/{id}/messages',
    summary: "List a conversation's messages.",
    query: z.strictObject({
      order: z.enum(['asc', 'desc']).default('asc'),
      clientId: Id.optional().describe('Only messages with this client id. A token finds only its own.'),
      externalId: Id.optional().describe('Only messages with this external id. A token may not give one.'),
      ...pageQuery,
    }),
    status: 200,
    response: pageOf(Message),
  },
  sendOperatorMessage: {
    method: 'post',
    path: '/v1/conversations/{id}/messages',
    summary: 'Send exactly this text, as the operator or in the name of the persona.',
    body: OperatorMessage,
    status: 201,
    response: Message,
  },
  getConversationAvailability: {
    ...personaRoutes.getPersonaAvailability,
    path: AVAILABILITY,
    summary: 'Read how available the persona is to this user.',
  },
  setConversationAvailability: {
    ...personaRoutes.setPersonaAvailability,
    path: AVAILABILITY,
    summary: 'Override the schedule for this user. A waiting turn is timed again.',
  },
  clearConversationAvailability: {
    ...personaRoutes.clearPersonaAvailability,
    path: AVAILABILITY,
    summary: "Remove the conversation's overrides.",
  },
  listConversationOverrides: { ...personaRoutes.listPersonaOverrides, path: `${AVAILABILITY}/overrides` },
  addConversationOverride: { ...personaRoutes.addPersonaOverride, path: `${AVAILABILITY}/overrides` },
  deleteConversationOverride: {
    ...personaRoutes.deletePersonaOverride,
    path: `${AVAILABILITY}/overrides/{overrideId}`,
  },
  listTurns: {
    method: 'get',
    path: '/v1/turns',
    summary: 'List turns, newest first.',
    query: z.strictObject({
      state: TurnState.optional(),
      retryable: z.stringbool().optional(),
      waiting: WaitReason.optional().describe('Only open turns that wait for this.'),
      conversationId: Id.optional(),
      roomId: Id.optional(),
      ...pageQuery,
    }),
    status: 200,
    response: pageOf(TurnSummary),
  },
  getTurn: {
    method: 'get',
    path: '/v1/turns/{id}',
    summary: 'Read a turn with its trace: steps, memories, prompt, tokens and delays.',
    status: 200,
    response: TracedTurn,
  },
  cancelTurn: {
    method: 'delete',
    path: '/v1/turns/{id}',
    summary: 'Cancel a turn that has not begun and answers no message: an opener, a reminder or a request in a room.',
    status: 204,
  },
  retryTurn: {
    method: 'post',
    path: '/v1/turns/{id}/retry',
    summary: 'Run a failed turn again, unless its messages have joined another.',
    status: 202,
    response: TurnSummary,
  },
  retryTurns: {
    method: 'post',
    path: '/v1/turns/retry',
    summary: `Run every retryable turn again, up to ${LIMITS.page} a call.`,
    status: 202,
    response: z.object({ retried: z.number().int(), remaining: z.number().int() }),
  },
} as const satisfies Record<string, Route>;
