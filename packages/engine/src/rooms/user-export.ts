import { iso, type Parsed } from '@kith/contracts';
import { everyFactAbout } from '@kith/memory';
import * as store from '@kith/store';
import { toCall } from '../actions/calls.ts';
import type { Engine } from '../engine.ts';
import { toMemory } from '../memory/memories.ts';
import { withTopics } from '../memory/topics.ts';
import { toFlags } from '../safety/flags.ts';
import { toRoomMessage } from './messages.ts';

type RoomExport = Parsed<'exportUser', 'response'>['rooms'][number];

const ALL = Number.MAX_SAFE_INTEGER;

/** An event repeats the metadata of the room's newest line, which is sure to be the user's only in the event of that line. */
const withOwnMetadata = (row: store.RoomEventRow): store.RoomEventRow =>
  row.data.metadata && row.type !== 'room.message.received' ? { ...row, data: { ...row.data, metadata: {} } } : row;

/** A search of a room's memory finds other users' lines too. */
const withoutFound = (call: store.ListedCall): store.ListedCall =>
  call.name === 'search_memory' ? { ...call, result: null } : call;

/** Gives what a room holds on one user, and nothing of its other users. Gives undefined if the room is gone. */
export async function exportRoomOf({ db }: Engine, user: store.UserInRoom): Promise<RoomExport | undefined> {
  const place = await store.findPlaceInRoom(db, user);
  if (!place) return undefined;
  const events = (await store.roomEventsOf(db, user)).map(withOwnMetadata);
  const facts = await withTopics(db, (await everyFactAbout(db, user)).map(toMemory));
  const calls = await store.listCalls(db, { roomId: place.id, userId: user.userId }, '~', ALL);
  const reactions = await store.everyReactionOf(db, user.roomKey, user.userId);
  return {
    ...place,
    messages: (await store.everyLineOf(db, user)).map((row) => ({
      ...toRoomMessage(row, place.id),
      context: row.context,
      reactions: row.reactionSummary?.listed.filter(({ userId = user.userId }) => userId === user.userId) ?? [],
    })),
    reactions: reactions.map(({ messageId, emoji, at }) => ({ messageId, emoji, at: iso(at) })),
    lastReadMessageId: await store.lastReadMessageId(db, user.roomKey, user.userId),
    externalIds: await store.everyExternalId(db, user.roomKey, user.userId),
    // A topic's aliases are the whole room's, and may be in another user's words.
    memories: facts.map(({ aliases: _, ...fact }) => fact),
    events: events.map(store.toEvent),
    flags: await toFlags(
      db,
      events.filter(({ type }) => type === 'room.safety.flagged'),
    ),
    actionCalls: calls.reverse().map(withoutFound).map(toCall),
  };
}
