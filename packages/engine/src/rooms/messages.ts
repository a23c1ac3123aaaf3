import { iso, type Page, type Parsed, type RoomMessage, type Visibility } from '@kith/contracts';
import * as store from '@kith/store';
import { z } from 'zod';
import { reactionsOf, withOwnReactions } from '../conversation/reactions.ts';
import type { Engine } from '../engine.ts';
import { NUMBER_CURSOR, readCursor, toPage } from '../paging.ts';
import { requireRoomKey } from './lock.ts';

export function toRoomMessage(row: store.MessageRow, roomId: string): RoomMessage {
  const { id, seq, clientId, author, kind, userId, personaId, text, attachments, replyTo, turnId, metadata } = row;
  return {
    id,
    roomId,
    seq,
    clientId,
    author,
    kind,
    ...(userId !== null && { userId }),
    ...(personaId !== null && { personaId }),
    name: row.speakerName,
    text,
    attachments,
    replyTo,
    ...reactionsOf(row),
    addressedTo: row.toPersonas ?? [],
    at: iso(row.at),
    editedAt: iso(row.editedAt),
    status: row.status === 'undelivered' ? 'undelivered' : 'sent',
    turnId,
    metadata,
  };
}

export async function listRoomMessages(
  engine: Engine,
  id: string,
  { order, cursor, limit, userId, clientId, externalId }: Parsed<'listRoomMessages', 'query'> & Visibility,
): Promise<Page<RoomMessage>> {
  const past = readCursor(cursor, z.tuple([NUMBER_CURSOR, NUMBER_CURSOR]));
  const filter = { readerId: userId, clientId, externalId };
  const rows = await store.listMessages(engine.db, await requireRoomKey(engine, id), order, past, limit + 1, filter);
  const page = toPage(
    rows,
    limit,
    ({ at, seq }) => [at, seq],
    (row) => toRoomMessage(row, id),
  );
  return { ...page, data: await withOwnReactions(engine.db, page.data, userId) };
}
