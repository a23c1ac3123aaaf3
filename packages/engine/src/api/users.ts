import { type DueStep, found, type Parsed, type Result, UsageQuery, type User, type UserChange } from '@kith/contracts';
import { everyAlias, everyFact } from '@kith/memory';
import * as store from '@kith/store';
import { toCall } from '../actions/calls.ts';
import { exportCalendarOf } from '../calendars/of-user.ts';
import { eraseConversations } from '../conversation/erase.ts';
import { unknownName } from '../conversation/unknown-name.ts';
import { exportDigests } from '../digests/shown.ts';
import type { Engine } from '../engine.ts';
import { listFeedback } from '../feedback/feedback.ts';
import { exportFilesOf } from '../files/user-export.ts';
import { toMemory } from '../memory/memories.ts';
import { withTopics } from '../memory/topics.ts';
import { eraseFromRoom } from '../rooms/erasure/erase.ts';
import { exportRoomOf } from '../rooms/user-export.ts';
import { toFlags } from '../safety/flags.ts';
import { exportRunsOf } from '../stories/runs.ts';
import { toOccurrence } from '../triggers/occurrence.ts';
import { toTrigger } from '../triggers/shown.ts';
import { listOverrides } from './availability.ts';
import { toConversation } from './conversations.ts';
import { toMessage } from './messages.ts';
import { getTurn } from './turns.ts';

const ALL = Number.MAX_SAFE_INTEGER;

/** Describes a user. A new tier wakes the user's waiting turns, since it may have a larger budget. */
export async function putUser({ db, clock, config }: Engine, id: string, change: UserChange): Promise<Result<User>> {
  if (change.tier && !Object.hasOwn(config.tiers, change.tier))
    throw unknownName('tier', 'config', Object.keys(config.tiers));
  const { before, user, due } = await db.transaction(async (tx) => {
    const before = await store.lockUser(tx, id);
    const user = { ...before, ...change } as User;
    await store.updateUser(tx, user);
    if (user.minor !== before.minor) await store.markMinor(tx, id, user.minor);
    const due = user.tier === before.tier ? [] : await store.wakeTurnsOfUser(tx, id, clock.now());
    if (user.timezone !== before.timezone) due.push(...(await store.retimeTriggersOfUser(tx, user, clock.now())));
    return { before, user, due };
  });
  if (user.tier !== before.tier)
    due.push(...(await db.transaction((tx) => store.wakeTurnsInRoomsOf(tx, id, clock.now()))));
  return { value: user, due };
}

/** Gets a user. One who has chatted but was never described is found too, with empty fields. */
export async function getUser({ db, clock }: Engine, id: string): Promise<User> {
  const described = await store.findUser(db, id);
  if (described) return described;
  const [conversation] = await store.listConversations(db, { userId: id }, clock.now(), 1);
  const isKnown = conversation !== undefined || (await store.roomKeysOfUser(db, id)).length > 0;
  return found(isKnown ? store.unknownUser(id) : null, 'user', id);
}

type Export = Parsed<'exportUser', 'response'>;

async function exportConversation(
  engine: Engine,
  row: store.ListedConversation,
): Promise<Export['conversations'][number]> {
  const { db, clock } = engine;
  const turns = [];
  for (const { id } of await store.listTurns(db, { conversationId: row.id }, clock.now(), '~', ALL))
    turns.unshift(await getTurn(engine, id));
  return {
    ...(await toConversation(row, clock.now())),
    summary: row.summary,
    lastReadMessageId: await store.lastReadMessageId(db, row.id, row.userId),
    externalIds: await store.everyExternalId(db, row.id),
    messages: (await store.listMessages(db, row.id, 'asc', undefined, ALL)).map((message) => ({
      ...toMessage(message, row.userId),
      context: message.context,
    })),
    memories: await withTopics(db, (await everyFact(db, row.id)).map(toMemory)),
    aliases: await everyAlias(db, row.id),
    overrides: (await listOverrides(engine, { of: 'conversation', id: row.id }, { limit: ALL - 1 })).data,
    events: await store.eventsOfConversation(db, row.id),
    flags: await toFlags(db, await store.flagsOfConversation(db, row.id)),
    feedback: (await listFeedback(engine, { conversationId: row.id, limit: ALL - 1 })).data.reverse(),
    ...(await exportDigests(db, row.id)),
    turns,
    storyRuns: await exportRunsOf(db, row.id),
    triggers: (await store.listTriggers(db, { conversationId: row.id }, ALL)).reverse().map(toTrigger),
    triggerOccurrences: (await store.listTriggerChats(db, { conversationId: row.id }, ALL)).map(
      ({ triggerId, last }) => ({ triggerId, ...toOccurrence(last) }),
    ),
    actionCalls: (await store.listCalls(db, { conversationId: row.id }, '~', ALL)).reverse().map(toCall),
  };
}

export async function exportUser(engine: Engine, userId: string): Promise<Export> {
  const { db, clock } = engine;
  const conversations = [];
  for (const row of await store.listConversations(db, { userId }, clock.now(), ALL))
    conversations.push(await exportConversation(engine, row));
  const rooms = [];
  for (const roomKey of await store.roomKeysOfUser(db, userId)) {
    const room = await exportRoomOf(engine, { roomKey, userId });
    if (room) rooms.push(room);
  }
  const usage = await store.listUsage(db, UsageQuery.parse({ userId }), { from: [], offset: 0 }, ALL);
  const user = (await store.findUser(db, userId)) ?? store.unknownUser(userId);
  return {
    user,
    calendar: await exportCalendarOf(db, userId),
    conversations,
    rooms,
    files: await exportFilesOf(db, userId),
    usage,
  };
}

/**
 * Erases a user: from each room in short transactions, and then all else in one. A turn or a sleep that is under way in a
 * direct chat then finds no conversation to write to. Direct chats go last, since they may recall what the user wrote in
 * rooms.
 */
export async function eraseUser(engine: Engine, userId: string): Promise<Result<void>> {
  const { db } = engine;
  const due: DueStep[] = [];
  const roomKeys = await store.roomKeysOfUser(db, userId);
  // Rooms can take a while, and the user's tokens must not write meanwhile.
  if (roomKeys.length > 0) await store.eraseAccess(db, userId);
  for (const roomKey of roomKeys) due.push(...(await eraseFromRoom(engine, { roomKey, userId })));
  await db.transaction(async (tx) => {
    await store.deleteCalendarOfUser(tx, userId);
    await eraseConversations(tx, await store.deleteUser(tx, userId));
    // A room that the user has entered again meanwhile has a copy of this from the row that is now gone.
    await store.markMinor(tx, userId, false);
    await store.discardFilesOfUser(tx, userId, engine.clock.now());
    await store.anonymizeUsage(tx, userId);
    await store.eraseAccess(tx, userId);
  });
  return { value: undefined, due };
}
