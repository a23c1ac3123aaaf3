// Making, reading, changing and deleting rooms.
import {
  found,
  iso,
  KithError,
  type Metadata,
  type NewRoom,
  type Page,
  type Parsed,
  type Result,
  type Room,
  type RoomChange,
  type Visibility,
} from '@kith/contracts';
import * as store from '@kith/store';
import { z } from 'zod';
import { roomStateOf, schemasAmong } from '../conversation/room-state.ts';
import { everySeat } from '../conversation/seats.ts';
import { changeRoomState } from '../conversation/state/values.ts';
import type { Engine } from '../engine.ts';
import { newId } from '../ids.ts';
import { checkCollections, type Requester } from '../knowledge/attach.ts';
import { ID_CURSOR, NUMBER_CURSOR, readCursor, TEXT_CURSOR, toPage } from '../paging.ts';
import { applyToTurn, endHandOff } from '../transition/apply.ts';
import { checkCast, eraseRoom, setCast } from './cast.ts';
import { requireRoomKey, withRoom } from './lock.ts';
import { checkRoomState } from './state.ts';

const DEFAULTS = { name: null, respond: 'natural', relayDepth: 3, repliesPerMinute: 60 } as const;

function toRoom({ room, conversation, cast, unreadCount }: store.ListedRoom, schemas: Map<string, Metadata>): Room {
  const { id, name, respond, relayDepth, repliesPerMinute, collections } = room;
  const { pace, context, paused, handedOff, state, metadata } = conversation;
  return {
    id,
    name,
    personaIds: cast.map((member) => member.id),
    personas: cast.map((member) => ({ id: member.id, displayName: member.name })),
    respond,
    relayDepth,
    repliesPerMinute,
    pace,
    context,
    collections,
    paused,
    handedOff,
    state: roomStateOf(schemasAmong(schemas, room.personaKeys), state),
    metadata,
    createdAt: iso(conversation.createdAt),
    lastActivityAt: iso(conversation.lastActivityAt),
    ...(unreadCount !== null && { unreadCount }),
  };
}

/** Reads a room. With a `userId` it has that user's unread count. */
export async function getRoom(engine: Engine, id: string, userId?: string): Promise<Room> {
  const [row] = await store.listRooms(engine.db, { key: await requireRoomKey(engine, id), userId }, 1);
  const listed = found(row, 'room', id);
  return toRoom(listed, await store.stateSchemasOf(engine.db, listed.room.personaKeys));
}

export async function listRooms({ db }: Engine, query: Parsed<'listRooms', 'query'> & Visibility): Promise<Page<Room>> {
  const isById = query.idPrefix !== undefined;
  const place = isById
    ? { afterId: readCursor(query.cursor, TEXT_CURSOR) }
    : { before: readCursor(query.cursor, z.tuple([NUMBER_CURSOR, ID_CURSOR])) };
  const rows = await store.listRooms(db, { ...query, ...place }, query.limit + 1);
  const schemas = await store.stateSchemasOf(db, [...new Set(rows.flatMap(({ room }) => room.personaKeys))]);
  return toPage(
    rows,
    query.limit,
    ({ room, conversation }) => (isById ? room.id : [conversation.lastActivityAt, conversation.id]),
    (row) => toRoom(row, schemas),
  );
}

export async function createRoom(engine: Engine, given: NewRoom, requester: Requester): Promise<Room> {
  const now = engine.clock.now();
  const key = newId('room', now);
  const { id = key, personaIds, collections = [], pace, context, paused, state: _, metadata, ...settings } = given;
  const state = (await checkRoomState(engine, null, given, requester))?.stored;
  await engine.db.transaction(async (tx) => {
    const personaKeys = await checkCast(tx, personaIds, requester);
    await checkCollections(tx, collections, requester);
    const room = { ...DEFAULTS, ...settings, key, id, personaKeys, collections, line: [], replyTimes: [], relayed: {} };
    if (!(await store.insertRoom(tx, room, now)))
      throw new KithError('room_exists', `There is already a room with the id ${JSON.stringify(id)}.`);
    await store.insertSeats(tx, key, personaKeys, now);
    const made = (await store.findConversation(tx, key)) as store.ConversationRow;
    const chosen = { pace: pace ?? null, context: context ?? null, paused: paused ?? false, metadata: metadata ?? {} };
    await store.updateConversation(tx, { ...made, ...chosen, state: state ?? null });
  });
  return getRoom(engine, id);
}

export async function changeRoom(
  engine: Engine,
  id: string,
  change: RoomChange,
  requester: Requester,
): Promise<Result<Room>> {
  const { personaIds, name, respond, relayDepth, repliesPerMinute, collections, state: _, ...ofChat } = change;
  const state = await checkRoomState(engine, id, change, requester);
  const given = Object.entries({ name, respond, relayDepth, repliesPerMinute, collections });
  const { due } = await withRoom(engine, id, async (locked) => {
    const { tx, room, conversation } = locked;
    await checkCollections(tx, collections ?? [], requester);
    Object.assign(room, Object.fromEntries(given.filter(([, value]) => value !== undefined)));
    Object.assign(conversation, ofChat);
    if (personaIds) await setCast(locked, await checkCast(tx, personaIds, requester));
    if (state) await changeRoomState(locked, state);
    if (change.paused === undefined && change.pace === undefined) return;
    for (const seat of await everySeat(locked)) {
      if (change.paused !== undefined) endHandOff(seat);
      await applyToTurn(seat, { type: 'wake' });
    }
  });
  return { value: await getRoom(engine, id), due };
}

export async function deleteRoom(engine: Engine, id: string): Promise<void> {
  await withRoom(engine, id, eraseRoom);
}
