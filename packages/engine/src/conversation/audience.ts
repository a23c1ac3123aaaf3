import type * as store from '@kith/store';

export type Present = Pick<store.Snapshot, 'conversation' | 'room' | 'participants' | 'persona' | 'user'>;

/** The memory spaces that some work may use. A space is named by a persona's key or a conversation's id. */
export interface Spaces {
  /** The persona's own facts, which all its conversations may read. */
  persona: string;
  /** Where new facts go. */
  written: string;
  /** The conversation's facts, or null if they may not be read. */
  conversation: string | null;
  /** The conversation's facts that sleep made may not be read. Another persona of a room may have had them made. */
  withoutSlept: boolean;
  /** The conversation whose past messages may be searched, or null. */
  messages: string | null;
  /** The user whose own lines may be searched in the rooms in which the persona has a seat, or null. */
  roomLinesOf: string | null;
  /** The ids of the collections whose passages may be read. */
  collections: string[];
}

/** Who is present in a conversation, and what follows from that. */
export interface Audience {
  spaces: Spaces;
  /** Decides which keys, tokens and webhook endpoints may see the conversation's events. */
  eventScope: { personaId: string; userId: string; conversationId: string } | { roomId: string };
  hasMinor: boolean;
}

/**
 * Works out a conversation's audience. No other code decides a turn's memory spaces, its events' scope, or whether a
 * minor is present.
 */
export function audienceOf({ conversation, room, participants, persona, user }: Present): Audience {
  return {
    spaces: {
      persona: persona.key,
      written: conversation.id,
      conversation: persona.memory === 'off' ? null : conversation.id,
      withoutSlept: room !== null && persona.memory !== 'auto',
      messages: persona.memory === 'auto' ? conversation.id : null,
      roomLinesOf: !room && persona.memory === 'auto' && participants.hasRoomLines ? participants.user.userId : null,
      collections: room ? [...new Set([...room.collections, ...persona.collections])] : persona.collections,
    },
    eventScope: room
      ? { roomId: room.id }
      : { personaId: persona.id, userId: participants.user.userId, conversationId: conversation.id },
    hasMinor: room ? room.hasMinor : user.minor,
  };
}

/** A persona in a conversation, or by itself, as when an operator reads its own facts. */
export type Parties = Present | { persona: store.PersonaSummary; conversation?: undefined };

export function spacesOf(parties: Parties): Spaces {
  if (parties.conversation) return audienceOf(parties).spaces;
  const { key, collections } = parties.persona;
  return {
    persona: key,
    written: key,
    conversation: null,
    withoutSlept: false,
    messages: null,
    roomLinesOf: null,
    collections,
  };
}

/**
 * Gives the parties as the work on their memory has them, such as sleep and embedding. A room does that work with its
 * host's own models, under no variant and no user's tier, and keeps as much as the persona that remembers most.
 */
export function keeperOf<Chat extends Present & Pick<store.Snapshot, 'variants'>>(chat: Chat): Chat {
  const { room, variants } = chat;
  if (!room) return chat;
  const { groups: _, ...persona } = chat.persona;
  const memory = (['auto', 'explicit'] as const).find((mode) => room.cast.some((member) => member.memory === mode));
  return { ...chat, persona: { ...persona, models: variants.own.models, memory: memory ?? 'off' } };
}

export function userNameOf(parties: Parties): string | null {
  return parties.conversation ? (parties.participants.user.name ?? parties.user.name) : null;
}
