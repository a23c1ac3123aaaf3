// An event does not say whose metadata it repeats, or who wrote the lines that it lists. So this stage goes through the
// room's events in order, and keeps only what the lines that are left account for.
import { isDeepStrictEqual } from 'node:util';
import type { Metadata } from '@kith/contracts';
import * as store from '@kith/store';
import type { LockedRoom } from '../lock.ts';

const AT_ONCE = 300;

/** How far the pass through a room's events has come. */
export interface EventCursor {
  position: number;
  /** The metadata of the newest line before this position that is left. It is undefined until that was looked up. */
  metadata?: Metadata;
}

/**
 * Gives an event's data without the lines that are gone. Its metadata stays if it is the `newest` line's, or that of the
 * line which the event is about, as a flag's is.
 */
function withoutErased(data: store.References, left: store.ReferredLines, newest: Metadata): store.References {
  const messageIds = data.messageIds?.filter((id) => left.has(id));
  const known = [newest, ...[data.messageId, data.replyTo].map((id) => id && left.get(id)?.metadata)];
  return {
    ...data,
    ...(data.replyTo && !left.has(data.replyTo) && { replyTo: null }),
    ...(messageIds && { messageIds, clientIds: messageIds.flatMap((id) => left.get(id)?.clientId ?? []) }),
    ...(data.metadata && !known.some((metadata) => isDeepStrictEqual(metadata, data.metadata)) && { metadata: {} }),
  };
}

/**
 * Deletes the user's events among the next few, and takes the user out of the others. Events after `throughSeq` came after
 * the erasure, and stay as they are. Gives the cursor to go on from, or undefined at the end.
 */
export async function eraseEvents(
  { tx, room, now, due }: LockedRoom,
  userId: string,
  throughSeq: number,
  cursor: EventCursor,
): Promise<EventCursor | undefined> {
  const read = await store.roomEventsAfter(tx, room.key, cursor.position, AT_ONCE);
  const events = read.filter(({ data }) => (data.seq ?? 0) <= throughSeq);
  const left = await store.linesReferredTo(
    tx,
    events.map(({ data }) => data),
  );
  const firstSeq = events.find(({ data }) => data.seq)?.data.seq ?? 0;
  let metadata = cursor.metadata ?? (await store.newestPosted(tx, room.key, firstSeq))?.metadata ?? {};

  const gone: number[] = [];
  const changed: Pick<store.RoomEventRow, 'ordinal' | 'data'>[] = [];
  for (const { ordinal, type, data } of events) {
    if (data.userId === userId || (data.messageId && !left.has(data.messageId))) {
      gone.push(ordinal);
      continue;
    }
    if (type === 'room.message.received') metadata = data.metadata ?? {};
    const kept = withoutErased(data, left, metadata);
    if (!isDeepStrictEqual(kept, data)) changed.push({ ordinal, data: kept });
  }
  due.push(...(await store.deleteEvents(tx, gone, now)));
  await store.rewriteEvents(tx, changed);
  const last = events[AT_ONCE - 1];
  return last && { position: last.position, metadata };
}
