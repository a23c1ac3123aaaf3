import { z } from 'zod';
import { ActionCall } from '../actions.ts';
import { Override } from '../availability.ts';
import { UserCalendar } from '../calendars.ts';
import { Conversation } from '../conversations.ts';
import { Digest, DigestRecipient } from '../digests.ts';
import { AnyFlag, Flag, KithEvent } from '../events.ts';
import { Feedback } from '../feedback.ts';
import { pageOf, Timestamp } from '../fields.ts';
import { ExportedFile } from '../files.ts';
import { Alias, Memory } from '../memories.ts';
import { Message } from '../messages.ts';
import { RoomMessage } from '../rooms.ts';
import { StoryRun } from '../stories.ts';
import { Occurrence, ShownTrigger } from '../triggers.ts';
import { TracedTurn } from '../turns.ts';
import { UsageQuery, UsageRow } from '../usage.ts';
import { User, UserChange } from '../users.ts';
import type { Route } from './route.ts';

const externalIds = z
  .array(z.object({ messageId: z.string(), externalId: z.string() }))
  .describe('The ids that chat platforms gave these messages, and deleted ones.');
const lastReadMessageId = z.string().nullable().describe('The newest message that the user has read.');

const UserExport = z.object({
  user: User,
  calendar: UserCalendar.extend({
    source: z.string().nullable().describe('What is kept of the feed, to work out later events.'),
  }).nullable(),
  conversations: z.array(
    z.object({
      ...Conversation.shape,
      summary: z.string().nullable(),
      lastReadMessageId,
      externalIds,
      messages: z.array(z.object({ ...Message.shape, context: z.string().nullable() })),
      memories: z.array(Memory),
      aliases: z.array(Alias),
      overrides: z.array(Override),
      events: z.array(KithEvent),
      flags: z.array(Flag),
      feedback: z.array(Feedback),
      digests: z.array(Digest),
      digestRecipients: z.array(DigestRecipient),
      turns: z.array(TracedTurn),
      storyRuns: z.array(StoryRun),
      triggers: z.array(ShownTrigger),
      triggerOccurrences: z
        .array(Occurrence.extend({ triggerId: z.string() }))
        .describe("What each trigger last did here, the persona's too."),
      actionCalls: z.array(ActionCall),
    }),
  ),
  rooms: z.array(
    z.object({
      id: z.string(),
      name: z.string().nullable(),
      admitted: z.boolean(),
      userName: z.string().nullable(),
      messages: z
        .array(z.object({ ...RoomMessage.shape, context: z.string().nullable() }))
        .describe("The user's own, and the notices for them."),
      reactions: z
        .array(z.object({ messageId: z.string(), emoji: z.string(), at: Timestamp }))
        .describe("The user's own."),
      lastReadMessageId,
      externalIds,
      memories: z.array(Memory).describe('The facts about the user.'),
      events: z.array(KithEvent),
      flags: z.array(AnyFlag),
      actionCalls: z.array(ActionCall),
    }),
  ),
  files: z.array(ExportedFile).describe("The user's uploads. A file that was sent to them is named by its message."),
  usage: z.array(UsageRow),
});

export const userRoutes = {
  putUser: {
    method: 'put',
    path: '/v1/users/{userId}',
    summary: 'Describe a user, for every persona. A field that is left out keeps its value.',
    body: UserChange,
    status: 200,
    response: User,
  },
  getUser: {
    method: 'get',
    path: '/v1/users/{userId}',
    summary: 'Read what was said of a user.',
    status: 200,
    response: User,
  },
  exportUser: {
    method: 'get',
    path: '/v1/users/{userId}/export',
    summary: 'Read everything that is held on a user.',
    status: 200,
    response: UserExport,
  },
  eraseUser: {
    method: 'delete',
    path: '/v1/users/{userId}',
    summary:
      'Erase a user: conversations, lines in rooms, files, memories, events, deliveries and tokens. Usage stays, without the id.',
    status: 204,
  },
  listUsage: {
    method: 'get',
    path: '/v1/usage',
    summary: 'Read tokens and cost, by day, persona, user, purpose, model or variant.',
    query: UsageQuery,
    status: 200,
    response: pageOf(UsageRow),
  },
} as const satisfies Record<string, Route>;
