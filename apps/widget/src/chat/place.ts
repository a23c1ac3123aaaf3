import type { KithClient } from '@kith/client';
import type { Availability, CurrentTurn, Message, Page, RoomMessage } from '@kith/contracts';

/** A message of a direct chat or of a room. */
export type Line = Omit<Message, 'userId' | 'readAt'> &
  Partial<Pick<RoomMessage, 'userId' | 'personaId' | 'name'> & Pick<Message, 'readAt'>>;

export interface Status {
  title: string;
  /** A room's personas. */
  cast?: string[];
  availability?: Availability;
  turns: (CurrentTurn & { name: string })[];
  paused: boolean;
  handedOff: boolean;
  unreadCount?: number | undefined;
}

interface Post {
  text: string;
  clientId: string;
  replyTo: string | undefined;
  attachments: { fileId: string; type: string | undefined }[];
}

/** The requests that differ between a direct chat and a room. */
export interface Place {
  filter: { conversationId: string } | { roomId: string };
  /** The persona whose picture stands for the chat. */
  pictureOf: string | undefined;
  status(): Promise<Status>;
  page(limit: number, cursor: string | undefined): Promise<Page<Line>>;
  post(message: Post): Promise<unknown>;
  markRead(messageId: string): Promise<{ unreadCount: number }>;
}

export interface Target {
  persona: string | null;
  room: string | null;
  userName: string | undefined;
  greet: boolean | number;
}

interface Visit {
  kith: KithClient;
  userId: string;
  signal: AbortSignal;
}

async function openDirect({ kith, userId, signal }: Visit, personaId: string, target: Target): Promise<Place> {
  const { userName, greet } = target;
  const profile = await kith.request('get', '/v1/personas/{id}/profile', { id: personaId, signal });
  const body = { personaId, userId, userName };
  const { id } = await kith.request('post', '/v1/conversations', { body: { ...body, greet }, signal });
  const title = profile.displayName;
  return {
    filter: { conversationId: id },
    pictureOf: profile.imageUrl ? personaId : undefined,
    async status() {
      const { turn, ...conversation } = await kith.request('get', '/v1/conversations/{id}', { id, signal });
      return { ...conversation, title, turns: turn ? [{ ...turn, name: title }] : [] };
    },
    page: (limit, cursor) =>
      kith.request('get', '/v1/conversations/{id}/messages', { id, query: { order: 'desc', limit, cursor }, signal }),
    post: (message) => kith.request('post', '/v1/messages', { body: { ...body, ...message }, signal }),
    markRead: (messageId) => kith.request('post', '/v1/conversations/{id}/read', { id, body: { messageId }, signal }),
  };
}

function openRoom({ kith, userId, signal }: Visit, id: string, { userName }: Target): Place {
  return {
    filter: { roomId: id },
    pictureOf: undefined,
    async status() {
      const room = await kith.request('get', '/v1/rooms/{id}', { id, signal });
      const names = new Map(room.personas.map((persona) => [persona.id, persona.displayName]));
      const cast = [...names.values()];
      const turns = room.turns.map((turn) => ({ ...turn, name: names.get(turn.personaId) ?? turn.personaId }));
      return { ...room, title: room.name || cast.join(', '), cast, turns };
    },
    page: (limit, cursor) =>
      kith.request('get', '/v1/rooms/{id}/messages', { id, query: { order: 'desc', limit, cursor }, signal }),
    post: (message) =>
      kith.request('post', '/v1/rooms/{id}/messages', { id, body: { userId, userName, ...message }, signal }),
    markRead: (messageId) => kith.request('post', '/v1/rooms/{id}/read', { id, body: { messageId }, signal }),
  };
}

export const openPlace = async (visit: Visit, target: Target): Promise<Place> =>
  target.room ? openRoom(visit, target.room, target) : openDirect(visit, target.persona ?? '', target);
