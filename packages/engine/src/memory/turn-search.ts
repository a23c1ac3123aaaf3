// A turn's search reaches further than its own conversation's index: to the people who are talking in a room, and from a
// direct chat to what its user wrote in rooms.
import { labelsFor } from '@kith/brain';
import type { Hit, Search } from '@kith/memory';
import * as store from '@kith/store';
import { type Parties, spacesOf } from '../conversation/audience.ts';
import { namesOf } from './people.ts';
import { searchOf } from './search.ts';
import { IN_ROOM } from './stale.ts';

/** A direct chat reads its user's lines in this many rooms. */
const MOST_ROOMS = 10;

/** A room's search favours this many of the writers, and as many of the users that they name. */
const MOST_PEOPLE = 4;

/** Names are looked for among this many of a query's last words. */
const NAME_WORDS = 64;

const FIRST_PERSON = /\b(?:i|me|my|mine|we|our)\b/i;

/** A prompt calls a room with no name this. */
const UNNAMED = 'a group chat';

/** Says who a hit is by or about in a room, or in which room a direct chat's user wrote it. */
type OriginOf = (hit: Hit) => Pick<store.Recalled, 'speaker' | 'room'>;

/** Gives a function that tells a model who said one of these hits and where, or whom it is about. */
export function sourcesOf(parties: Parties, hits: Hit[], originOf: OriginOf): (hit: Hit) => object {
  const speakers = hits.flatMap((hit) => originOf(hit).speaker ?? []);
  const labels = labelsFor(
    (parties.conversation && parties.room?.cast) || [],
    speakers.map((speaker) => ({ ...speaker, speakerName: speaker.name })),
  );
  return (hit) => {
    const { speaker, room } = originOf(hit);
    const name = speaker && labels.of(speaker);
    if (hit.kind === 'message') return { saidBy: hit.author, name, [IN_ROOM]: room };
    const isOfWorld = !speaker && store.isInRoom(hit.space);
    return { about: isOfWorld ? 'the room' : hit.about, name, past: hit.supersededBy ? true : undefined };
  };
}

interface TurnSearch {
  search: Search;
  /** The users that the query is by or about. */
  userIds: string[];
  originsOf(hits: Hit[]): Promise<OriginOf>;
}

async function inRoom(sql: store.Sql, room: store.Room, search: Search, writerIds: string[]): Promise<TurnSearch> {
  const end = search.query.slice(-2000);
  const words = [...new Set(end.match(/[\p{L}\p{M}\p{N}_]+/gu))].slice(-NAME_WORDS);
  const named = await store.usersCalled(sql, room.key, words, MOST_PEOPLE);
  const writers = [...new Set(writerIds.toReversed())].slice(0, MOST_PEOPLE);
  const userIds = [...new Set([...writers, ...named])];
  const people = {
    userIds: named.length === 0 || FIRST_PERSON.test(end) ? userIds : named,
    roomKeys: search.spaces.includes(room.key) ? [room.key] : [],
    withLines: search.conversationId !== null,
    withFacts: true,
  };
  async function originsOf(hits: Hit[]): Promise<OriginOf> {
    const nameOf = await namesOf(sql, room, hits);
    return (hit) => {
      const { userId, personaId } = hit;
      return userId === null && personaId === null ? {} : { speaker: { userId, personaId, name: nameOf(hit) } };
    };
  }
  return { search: { ...search, people }, userIds, originsOf };
}

/** Builds the search of a turn. `writerIds` are the users whose words the query is, the latest last. */
export async function turnSearchOf(
  sql: store.Sql,
  parties: Parties,
  { query, writerIds, now }: { query: string; writerIds: string[]; now: number },
): Promise<TurnSearch> {
  const search = searchOf(parties, query, now);
  if (parties.conversation && parties.room) return inRoom(sql, parties.room, search, writerIds);
  const { roomLinesOf: userId, persona } = spacesOf(parties);
  if (userId === null) return { search, userIds: [], originsOf: async () => () => ({}) };

  const rooms = await store.sharedRooms(sql, userId, persona, MOST_ROOMS);
  const people = { userIds: [userId], roomKeys: rooms.map(({ key }) => key), withLines: true, withFacts: false };
  const originOf: OriginOf = (hit) => {
    const room = rooms.find(({ key }) => hit.kind === 'message' && key === hit.conversationId);
    return room ? { room: room.name || UNNAMED } : {};
  };
  return { search: { ...search, people }, userIds: [], originsOf: async () => originOf };
}
