import { setImmediate } from 'node:timers/promises';
import { clipped } from '@kith/brain';
import { type AnyFlag, type Caller, found, iso, type Page, type Parsed, type Visibility } from '@kith/contracts';
import { crisisPassage } from '@kith/core';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { NUMBER_CURSOR, readCursor, toPage } from '../paging.ts';

const EXCERPT_LENGTH = 300;

/** One query reads this many flagged messages, since each may have a megabyte of attachments to unpack. */
const READ_AT_ONCE = 10;

const dataOf = ({ data }: store.FlagRow): AnyFlag['data'] => data as AnyFlag['data'];

/** Only the phrase check can say where in a message it matched. It runs again for that, after a yield to other work. */
async function excerptOf({ source }: AnyFlag['data'], text: string | undefined): Promise<string | null> {
  if (!text || text.length <= EXCERPT_LENGTH) return text || null;
  if (source !== 'phrase') return clipped(text, EXCERPT_LENGTH - 1);
  await setImmediate();
  return crisisPassage(text, EXCERPT_LENGTH);
}

/** Gives flags their excerpts. An excerpt is never stored, so it goes when its message is deleted or edited. */
export async function toFlags<F extends AnyFlag = AnyFlag>(sql: store.Sql, rows: store.FlagRow[]): Promise<F[]> {
  const flags: F[] = [];
  for (let start = 0; start < rows.length; start += READ_AT_ONCE) {
    const batch = rows.slice(start, start + READ_AT_ONCE);
    const messages = await store.wholeTextsOf(
      sql,
      batch.flatMap((row) => dataOf(row).messageId ?? []),
    );
    for (const row of batch) {
      const data = dataOf(row);
      flags.push({
        id: row.id,
        type: row.type,
        timestamp: iso(row.at),
        data,
        excerpt: await excerptOf(
          data,
          messages.find(({ id, editedSeq }) => id === data.messageId && editedSeq < data.seq)?.text,
        ),
        handled: row.handledAt !== null,
        handledAt: iso(row.handledAt),
        handledBy: row.handledBy,
      } as F);
    }
  }
  return flags;
}

export async function listFlags(
  { db }: Engine,
  { cursor, limit, ...filter }: Parsed<'listFlags', 'query'> & Visibility,
): Promise<Page<AnyFlag>> {
  const rows = await store.listFlags(db, filter, readCursor(cursor, NUMBER_CURSOR), limit + 1);
  const { data, nextCursor } = toPage(
    rows,
    limit,
    (row) => row.ordinal,
    (row) => row,
  );
  return { data: await toFlags(db, data), nextCursor };
}

export async function changeFlag(
  { db, clock }: Engine,
  { keyId }: Caller,
  id: string,
  handled: boolean,
): Promise<AnyFlag> {
  const row = await store.markFlag(db, id, handled ? { at: clock.now(), by: keyId } : null);
  const [flag] = await toFlags(db, row ? [row] : []);
  return found(flag, 'flag', id);
}
