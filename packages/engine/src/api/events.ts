import { KithError, type KithEvent, type Parsed } from '@kith/contracts';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { invalidCursor } from '../paging.ts';

/** Gives the position in the event log that a cursor or an event's id stands for. Throws if it is invalid or pruned. */
export async function positionOf(
  { db }: Engine,
  cursor: string,
  { head, prunedThrough }: store.LogBounds,
): Promise<number> {
  const position = /^evt_\w+$/.test(cursor)
    ? ((await store.positionOfEvent(db, cursor)) ?? -1)
    : /^\d{1,15}$/.test(cursor)
      ? Number(cursor)
      : Number.NaN;
  if (!(position <= head)) throw invalidCursor();
  if (cursor === '0') return prunedThrough;
  if (position < prunedThrough) {
    throw new KithError(
      'cursor_expired',
      'The events after this cursor are no longer kept. Start again without a cursor.',
    );
  }
  return position;
}

export async function listEvents(
  engine: Engine,
  { cursor, limit, ...filter }: Parsed<'listEvents', 'query'>,
): Promise<{ data: KithEvent[]; nextCursor: string }> {
  const bounds = await store.sequenceEvents(engine.db);
  const after = cursor === undefined ? bounds.prunedThrough : await positionOf(engine, cursor, bounds);
  const { events, through } = await store.readEvents(engine.db, after, bounds.head, filter, limit);
  return { data: events.map(({ event }) => event), nextCursor: String(through) };
}
