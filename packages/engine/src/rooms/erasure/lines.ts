// The first stage of an erasure takes out all that a prompt could be made of: lines, reactions, facts, calls, the summary and drafts.

import * as memory from '@kith/memory';
import * as store from '@kith/store';
import { markForgotten } from '../../conversation/state/sleep.ts';
import { withdrawDigests } from '../../conversation/withdraw-digests.ts';
import type { LockedRoom } from '../lock.ts';
import { dropEveryDraft, endEmptiedTurns } from './turns.ts';

/** One transaction deletes or changes at most this many rows of each kind. */
const ROWS = { lines: 500, cues: 2500, facts: 100, calls: 100, reactions: 50 };

/** One transaction takes about this many terms out of the search index. */
const TERMS = 15_000;

/** Deletes lines with the facts that came from them. It tells whether the summary may have drawn on either. */
async function eraseLines(
  locked: LockedRoom,
  userId: string,
  lines: store.ErasedLine[],
): Promise<{ cues: store.LostCue[]; inSummary: boolean }> {
  const { tx, room, conversation, now } = locked;
  const ids = lines.map(({ id }) => id);
  const repeats = lines.length > 0 && Object.keys(conversation.inboundMetadata).length > 0;
  if (repeats && (await store.newestPosted(tx, room.key, conversation.seq))?.userId === userId)
    conversation.inboundMetadata = {};

  const facts = await memory.eraseFactsFrom(tx, room.key, lines, now);
  await memory.unindex(tx, 'messages', ids);
  await withdrawDigests(locked, ids);
  const cues = await store.deleteLines(tx, ids);
  conversation.searchSize -= lines.reduce((sum, { size }) => sum + size, 0);
  return { cues, inSummary: facts.length > 0 || lines.some(({ seq }) => seq <= conversation.sleptSeq) };
}

/**
 * Erases one batch, newest lines first, and tells whether that was all. The last batch also drops every draft and ends the
 * user's admission. So a message that the user posts before its commit is erased, and a later one stays whole.
 */
export async function eraseBatch(locked: LockedRoom, user: store.UserInRoom): Promise<boolean> {
  const { tx, room, conversation, now } = locked;
  // A line may have a cue for each persona.
  const mostLines = Math.min(ROWS.lines, Math.ceil(ROWS.cues / room.cast.length));
  const [calls, reactions, relays, addressed, facts, lines] = await Promise.all([
    store.deleteCallsFor(tx, user, ROWS.calls),
    store.deleteReactionsOf(tx, room.key, user.userId, ROWS.reactions),
    store.deleteRelays(tx, user, ROWS.cues),
    store.unaddress(tx, user, ROWS.lines),
    memory.everyFactAbout(tx, user, ROWS.facts),
    store.newestLinesOf(tx, user, { lines: mostLines, size: TERMS, rowSize: memory.ROW_TERMS }),
  ]);
  await memory.eraseFacts(tx, room.key, facts, now);
  const { cues, inSummary } = await eraseLines(locked, user.userId, lines);
  // A summary mixes what several people said, so no part of it can be kept.
  markForgotten(locked, inSummary || facts.length > 0 ? null : conversation.summary);
  await endEmptiedTurns(locked, [...cues, ...relays.filter(({ isInUse }) => isInUse)], calls);

  const isFull =
    calls.length === ROWS.calls ||
    reactions === ROWS.reactions ||
    relays.length === ROWS.cues ||
    addressed === ROWS.lines ||
    facts.length === ROWS.facts;
  if (isFull || (await store.hasLinesOf(tx, user))) return false;
  await dropEveryDraft(locked);
  await store.blankParticipant(tx, user);
  return true;
}
