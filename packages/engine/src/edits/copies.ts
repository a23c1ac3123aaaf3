// The part of retiring a text that may be long, and so runs after the commit in short transactions. It needs no word of the
// old text, so repeating a request finishes what a crash cut short.
import type { DueStep, Instant } from '@kith/contracts';
import * as store from '@kith/store';
import { thenRest } from '../bulk.ts';
import { type LockedConversation, withConversationIfExists } from '../conversation/lock.ts';
import type { Engine } from '../engine.ts';
import { timeOfId } from '../ids.ts';
import { dropDraft, IN_ROOM } from '../memory/stale.ts';
import { seatIdsOf } from '../openers/requested.ts';

const TURNS_AT_ONCE = 100;

const FOUND_IN_ROOM = `"${IN_ROOM}":`;

/** A text that stood until `until`. */
export interface OldText {
  message: store.MessageRow;
  until: Instant;
  room: store.Room | null;
}

/** Deletes the traces of the turns that ran while the text stood, since a trace has its turn's prompt. */
async function deleteTraces({ db }: Engine, old: OldText, seatIds: string[], having: string[] | null): Promise<void> {
  const turnIds = await store.turnsEndedWithin(db, seatIds, timeOfId(old.message.id), old.until);
  for (let start = 0; start < turnIds.length; start += TURNS_AT_ONCE)
    await thenRest(() => store.deleteTracesOf(db, turnIds.slice(start, start + TURNS_AT_ONCE), having));
}

/** Drops what a direct chat has found of a room's line. Gives the time, since this may end a turn. */
async function dropFromDirectChat(locked: LockedConversation, { message, room }: OldText): Promise<Instant> {
  const { tx, seat, turn, persona, now } = locked;
  const searches = await store.clearSearchesSince(tx, [seat.id], timeOfId(message.id), FOUND_IN_ROOM);
  if (!turn) return now;
  // A search that is under way has stored nothing yet.
  const mayBeSearching = ['recalling', 'drafting'].includes(turn.state) && room?.personaKeys.includes(persona.key);
  if (searches > 0 || mayBeSearching || (await store.hasRecalledNow(tx, turn.id, message.id))) {
    await store.clearOpenTurns(tx, [turn.id]);
    await dropDraft(locked);
  }
  return now;
}

/** Retires the copies of an old text in traces, and in the direct chats of the user who wrote it in a room. */
export async function retireCopies(engine: Engine, old: OldText): Promise<DueStep[]> {
  const { message, room } = old;
  const due: DueStep[] = [];
  for (const id of room ? await store.chatsOfWriters(engine.db, [message.id]) : []) {
    const result = await withConversationIfExists(engine, id, (locked) => dropFromDirectChat(locked, old));
    if (!result) continue;
    due.push(...result.due);
    await deleteTraces(engine, { ...old, until: result.value }, [id], [message.id, IN_ROOM]);
  }
  await deleteTraces(engine, old, room ? seatIdsOf(room) : [message.conversationId], null);
  return due;
}
