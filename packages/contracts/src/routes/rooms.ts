import { z } from 'zod';
import { Id, pageOf, pageQuery } from '../fields.ts';
import { NewRoomMemory, RoomHistory, RoomMemoryQuery } from '../memories.ts';
import {
  NewRoom,
  NewRoomMessage,
  Room,
  RoomChange,
  RoomMessage,
  RoomReceipt,
  RoomTurnRequest,
  RoomUser,
} from '../rooms.ts';
import { RoomTurn } from '../turns.ts';
import { conversationRoutes } from './conversations.ts';
import { lifeRoutes } from './life.ts';
import { memoryRoutes } from './memories.ts';
import type { Route } from './route.ts';

const ROOM = '/v1/rooms/{id}';

export const roomRoutes = {
  createRoom: {
    method: 'post',
    path: '/v1/rooms',
    summary: 'Make a room, in which several personas and users share one chat.',
    body: NewRoom,
    status: 201,
    response: Room,
  },
  listRooms: {
    method: 'get',
    path: '/v1/rooms',
    summary: 'List rooms, latest activity first.',
    query: z.strictObject({
      personaId: Id.optional(),
      userId: Id.optional(),
      idPrefix: Id.optional().describe('Only rooms whose id begins with this text. They are listed by id.'),
      handedOff: z.stringbool().optional(),
      ...pageQuery,
    }),
    status: 200,
    response: pageOf(Room),
  },
  getRoom: {
    method: 'get',
    path: ROOM,
    summary: 'Read a room.',
    status: 200,
    response: Room.extend({
      turns: z.array(RoomTurn).describe("Each persona's open turn, or else its failed one that can be retried."),
      choosing: z.boolean().describe('A model is choosing who answers a line, so a further turn is about to open.'),
    }),
  },
  changeRoom: {
    method: 'patch',
    path: ROOM,
    summary: 'Change or pause a room, or change its personas.',
    body: RoomChange,
    status: 200,
    response: Room,
  },
  deleteRoom: {
    method: 'delete',
    path: ROOM,
    summary: 'Delete a room with its messages, turns, events and memories.',
    status: 204,
  },
  postRoomMessage: {
    method: 'post',
    path: `${ROOM}/messages`,
    summary: "Post a user's message, or have a persona say exactly this text. Replies come as events.",
    body: NewRoomMessage,
    status: 202,
    response: RoomReceipt,
  },
  listRoomMessages: {
    ...conversationRoutes.listMessages,
    path: `${ROOM}/messages`,
    summary: "List a room's messages.",
    response: pageOf(RoomMessage),
  },
  requestRoomTurn: {
    method: 'post',
    path: `${ROOM}/turns`,
    summary: 'Have a persona speak.',
    body: RoomTurnRequest,
    status: 202,
    response: z.object({ turnId: z.string() }),
  },
  listRoomUsers: {
    method: 'get',
    path: `${ROOM}/users`,
    summary: 'List the users who are admitted to a room.',
    query: z.strictObject(pageQuery),
    status: 200,
    response: pageOf(RoomUser),
  },
  admitRoomUser: {
    method: 'put',
    path: `${ROOM}/users/{userId}`,
    summary: "Admit a user, whose tokens then reach the room. A key's message for a user admits them too.",
    params: { userId: Id },
    status: 204,
  },
  dismissRoomUser: {
    method: 'delete',
    path: `${ROOM}/users/{userId}`,
    summary: "End a user's admission. Their messages stay.",
    params: { userId: Id },
    status: 204,
  },
  searchRoomMemories: {
    ...memoryRoutes.searchConversationMemories,
    path: `${ROOM}/memories`,
    summary: "Search the room's facts and messages, best first. Without a query, list its facts.",
    query: RoomMemoryQuery,
  },
  addRoomMemory: {
    ...memoryRoutes.addConversationMemory,
    path: `${ROOM}/memories`,
    summary: 'Add a fact that every persona knows in this room.',
    body: NewRoomMemory,
  },
  changeRoomMemory: {
    ...memoryRoutes.changeConversationMemory,
    path: `${ROOM}/memories/{memoryId}`,
    summary: "Edit or pin one of the room's facts.",
  },
  forgetRoomMemory: { ...memoryRoutes.forgetConversationMemory, path: `${ROOM}/memories/{memoryId}` },
  importRoomHistory: { ...memoryRoutes.importHistory, path: `${ROOM}/history`, body: RoomHistory },
  requestRoomSleep: {
    ...memoryRoutes.requestSleep,
    path: `${ROOM}/sleep`,
    summary: 'Turn new messages into facts now. It ends in `room.memory.consolidated` or `room.memory.failed`.',
  },
  listRoomTasks: { ...lifeRoutes.listConversationTasks, path: `${ROOM}/tasks` },
} as const satisfies Record<string, Route>;
