import { randomUUID } from 'node:crypto';
import type { KithClient } from '@kith/client';
import { waitForQuiet } from '@kith/client/room-waiting';
import { withDeadline } from '@kith/client/waiting';
import { Pace, Respond, type Room, type RoomMessage, SECOND } from '@kith/contracts';
import { z } from 'zod';
import { asPending, namingClientId, waiting } from './sending.ts';
import { paging, personaId, tool } from './tool.ts';

const roomId = z.string().min(1).describe("The room's id.");

/** A result holds at most this many lines, so that a busy room does not fill the caller's context. */
const MOST_LINES = 100;

function briefRoom({ id, name, personas, respond, paused, lastActivityAt }: Room): object {
  return { id, name, personas, respond, paused, lastActivityAt };
}

function briefLine({ id, author, userId, personaId, name, text, replyTo, addressedTo, at }: RoomMessage): object {
  return { id, author, userId, personaId, name, text, replyTo, addressedTo, at };
}

interface Awaited {
  roomId: string;
  /** The personas whose answer is owed. Another's absence or failure does not decide the result's `state`. */
  from: string[];
  /** Picks the lines of the result from the room's latest, which are oldest first. */
  pick(latest: RoomMessage[]): RoomMessage[];
}

async function repliesIn(kith: KithClient, awaited: Awaited, waitSeconds: number, ended: AbortSignal): Promise<object> {
  const { roomId: id, from, pick } = awaited;
  const { turns, isBusy } = await withDeadline(Math.ceil(waitSeconds * SECOND), ended, (signal) =>
    waitForQuiet(kith, id, signal),
  );
  const query = { order: 'desc', limit: MOST_LINES } as const;
  const lines = pick((await kith.request('get', '/v1/rooms/{id}/messages', { id, query })).data.reverse());
  const owed = turns.filter((turn) => from.includes(turn.personaId));
  const isPending = isBusy || owed.some(({ failure }) => !failure);
  return {
    state: isPending ? 'pending' : owed.length > 0 ? 'failed' : 'completed',
    messages: lines.map(briefLine),
    ...(lines.length === MOST_LINES && { earlierLeftOut: true }),
    turns: turns.map(({ personaId, deferred, failure }) => ({ personaId, deferred, failure })),
  };
}

export const roomTools = {
  list_rooms: tool({
    description: 'List rooms, latest activity first. In a room, several personas and users share one chat.',
    effect: 'reads',
    input: { personaId: personaId.optional(), ...paging },
    async run(kith, query) {
      const { data, nextCursor } = await kith.request('get', '/v1/rooms', { query });
      return { data: data.map(briefRoom), nextCursor };
    },
  }),
  create_room: tool({
    description: 'Make a room for some personas. A user joins it by writing in it.',
    effect: 'adds',
    input: {
      id: roomId.optional(),
      name: z.string().optional(),
      personaIds: z.array(personaId).min(1),
      respond: Respond.optional(),
      relayDepth: z.number().int().optional().describe('How many times in a row personas may answer each other.'),
      pace: Pace.optional().describe("In place of each persona's own."),
      context: z.string().optional().describe('The scene, for every prompt of this room.'),
      collections: z.array(z.string()).optional().describe('The ids of collections that every persona here draws on.'),
    },
    run: (kith, body) => kith.request('post', '/v1/rooms', { body }).then(briefRoom),
  }),
  send_room_message: tool({
    description:
      "Post a user's line in a room, wait until the room is quiet, and give all that was said after the line. A line may draw no reply. If `state` is `pending`, a persona is away or still writing: call again later with the same text and `clientId`, which sends nothing new. Always pass a `system` message on to the user that its `userId` names.",
    effect: 'acts',
    input: {
      roomId,
      userId: z.string().min(1).describe('Your id for the user who writes.'),
      text: z.string(),
      userName: z.string().optional(),
      mentions: z.array(z.string()).optional().describe('The ids of the personas and users that it is for.'),
      replyTo: z.string().optional().describe("The id of one of the room's messages."),
      ...waiting,
    },
    async run(kith, { roomId, waitSeconds, clientId = randomUUID(), ...line }, ended) {
      const sending = kith.sendRoomMessage(roomId, { ...line, clientId });
      const { id, addressedTo } = await sending.catch(namingClientId(clientId));
      const pick: Awaited['pick'] = (latest) => latest.slice(latest.findIndex((other) => other.id === id) + 1);
      const replies = await repliesIn(kith, { roomId, from: addressedTo, pick }, waitSeconds, ended).catch(asPending);
      return { ...replies, id, addressedTo, clientId };
    },
  }),
  request_room_turn: tool({
    description:
      'Have a persona speak in a room, wait until the room is quiet, and give its lines and all that followed. If `state` is `pending`, call again later with the same `instruction` and `clientId`, which asks for nothing new.',
    effect: 'acts',
    input: { roomId, personaId, instruction: z.string().optional().describe('What to speak about.'), ...waiting },
    async run(kith, { roomId, waitSeconds, clientId = randomUUID(), ...request }, ended) {
      const asking = kith.request('post', '/v1/rooms/{id}/turns', { id: roomId, body: { ...request, clientId } });
      const { turnId } = await asking.catch(namingClientId(clientId));
      function pick(latest: RoomMessage[]): RoomMessage[] {
        const first = latest.findIndex((line) => line.turnId === turnId);
        return first < 0 ? [] : latest.slice(first);
      }
      const awaited = { roomId, from: [request.personaId], pick };
      return { ...(await repliesIn(kith, awaited, waitSeconds, ended).catch(asPending)), clientId };
    },
  }),
  list_room_messages: tool({
    description:
      'Read a room, newest first. Go by `author` with `userId` or `personaId` to tell who spoke, since a user may take any `name`.',
    effect: 'reads',
    input: { roomId, ...paging },
    async run(kith, { roomId: id, ...page }) {
      const query = { ...page, order: 'desc' } as const;
      const { data, nextCursor } = await kith.request('get', '/v1/rooms/{id}/messages', { id, query });
      return { data: data.map(briefLine), nextCursor };
    },
  }),
};
